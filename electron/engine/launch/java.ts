import { execFile } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import which from "which";
import { addressOf, namesLaunchFile, readIfPresent, writeAtomically } from "./files";
import { encodeKeyStore, plainCertificatesIn } from "./java-key-store";
import { harmlessExemptions, watchesLoopback } from "./no-proxy";
import type { LaunchTarget } from "./target";
import { certificatesIn } from "./trust";

const OPTION = /(?:[^\s"']+|"[^"]*"|'[^']*')+/g;
const PROXY_OPTION = /^["']?-Dhttps?\.(?:proxyHost|proxyPort|nonProxyHosts)=/;

function property(options: string[], name: string): string | undefined {
  const unquoted = options.map((option) => option.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  return unquoted.findLast((option) => option.startsWith(`-D${name}=`))?.slice(name.length + 3);
}

function javaHome(base: NodeJS.ProcessEnv): string | undefined {
  const java = which.sync("java", { path: base["PATH"], nothrow: true });
  return base["JAVA_HOME"] || (java ? path.resolve(realpathSync(java), "../..") : undefined);
}

function decodePem(text: string): Buffer[] {
  return certificatesIn(text)
    .filter((pem) => !pem.includes("TRUSTED "))
    .map((pem) => Buffer.from(pem.replace(/-----[^-]+-----/g, ""), "base64"));
}

/** A store of the user's own may be encrypted, which takes Java itself to read. */
async function listWithKeytool(home: string, store: string, password: string): Promise<Buffer[]> {
  const args = ["-list", "-rfc", "-keystore", store, "-storepass:env", "STORE_PASSWORD"];
  const listing = await promisify(execFile)(path.join(home, "bin", "keytool"), args, {
    env: { ...process.env, STORE_PASSWORD: password },
    maxBuffer: Infinity,
  }).catch(() => ({ stdout: "" })); // The app could not have read it either.
  return decodePem(listing.stdout);
}

/** Built once for each state of its sources. */
async function trustStore(bundle: string, options: string[], base: NodeJS.ProcessEnv): Promise<string> {
  const home = javaHome(base);
  const named = property(options, "javax.net.ssl.trustStore");
  const password = property(options, "javax.net.ssl.trustStorePassword");
  const defaults = ["lib/security/jssecacerts", "lib/security/cacerts", "jre/lib/security/cacerts"];
  const source = [named, ...defaults.map((file) => home && path.join(home, file))].find(
    (file) => file && existsSync(file),
  );
  const file = addressOf(
    "trust.jks",
    JSON.stringify([bundle, source, source && statSync(source).mtimeMs, password]),
  );
  if (existsSync(file)) return file;

  const theirs =
    home && source && source === named && password
      ? await listWithKeytool(home, source, password)
      : plainCertificatesIn(readIfPresent(source));
  const all = [...decodePem(readFileSync(bundle, "latin1")), ...theirs];
  const distinct = new Map(all.map((der) => [der.toString("latin1"), der]));
  writeAtomically(file, encodeKeyStore([...distinct.values()], password ?? "changeit"));
  return file;
}

/** The user's NO_PROXY in Java's syntax, and what is harmless of their own list. */
function nonProxyHosts(urls: string[], exemptions: string[], inherited: string[]): string {
  // Java adds localhost to any list that is not empty.
  if (watchesLoopback(urls)) return "";
  const own = harmlessExemptions(property(inherited, "http.nonProxyHosts")?.replaceAll("|", ",") ?? "", urls);
  const translated = exemptions.flatMap((entry) =>
    /^[.*]/.test(entry) ? entry.replace(/^\./, "*.") : [entry, `*.${entry}`],
  );
  return [...new Set([...own, ...translated])].filter((glob) => /^[\w.*-]+$/.test(glob)).join("|");
}

/** Java ignores the usual variables. Of two options with one name the later counts, so ours go last. */
export async function javaToolOptions(
  target: LaunchTarget,
  { bundle, exemptions }: { bundle: string; exemptions: string[] },
  base: NodeJS.ProcessEnv,
): Promise<string> {
  const inherited = base["JAVA_TOOL_OPTIONS"]?.match(OPTION) ?? [];
  const theirs = inherited.filter((option) => !PROXY_OPTION.test(option) && !namesLaunchFile(option));
  const { hostname, port } = new URL(target.proxy);
  return [
    ...theirs,
    ...["http", "https"].map((scheme) => `-D${scheme}.proxyHost=${hostname} -D${scheme}.proxyPort=${port}`),
    `-Dhttp.nonProxyHosts=${nonProxyHosts(target.urls, exemptions, inherited)}`,
    `-Djavax.net.ssl.trustStore="${await trustStore(bundle, theirs, base)}"`,
    ...(/Windows-|Keychain/.test(property(theirs, "javax.net.ssl.trustStoreType") ?? "")
      ? ["-Djavax.net.ssl.trustStoreType=JKS"]
      : []),
  ].join(" ");
}
