import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import tls from "node:tls";
import { namesLaunchFile, readIfPresent, storeFile } from "./files";
import type { Variables } from "./target";

/** Each of these replaces a client's trusted roots, so the file must hold the usual roots too. */
const BUNDLE_VARIABLES = [
  "SSL_CERT_FILE", // OpenSSL, httpx, urllib, aiohttp, Go, .NET, Ruby
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "AWS_CA_BUNDLE",
  "HTTPLIB2_CA_CERTS",
  "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
  "NIX_SSL_CERT_FILE", // Programs built by Nix prefer it to SSL_CERT_FILE
];

const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

const PEM_CERTIFICATE = /-----BEGIN ((?:TRUSTED )?CERTIFICATE)-----[^-]+-----END \1-----/g;

export function certificatesIn(text: string): string[] {
  return text.replaceAll("\r", "").match(PEM_CERTIFICATE) ?? [];
}

function certificatesOf(files: (string | undefined)[]): string[] {
  return [...new Set(files)].flatMap((file) => certificatesIn(readIfPresent(file).toString("latin1")));
}

function systemRoots(): string[] {
  if (process.platform === "linux") {
    const roots = certificatesOf([SYSTEM_BUNDLES.find((file) => existsSync(file))]);
    if (roots.length > 0) return roots;
  }
  // Node reads the keychain and the Windows store from 22.15 on.
  const { getCACertificates } = tls as { getCACertificates?: (store: "system") => string[] };
  return certificatesIn([...tls.rootCertificates, ...(getCACertificates?.("system") ?? [])].join("\n"));
}

/** The CA files that a settings file names, which our variables would otherwise displace. */
function filesNamedIn(settings: string, key: RegExp): string[] {
  const lines = settings.matchAll(new RegExp(`^\\s*${key.source}\\s*=\\s*"?([^"\\r\\n]*[^"\\s])`, "gim"));
  return [...lines].map(([, file = ""]) => file.replace(/^~(?=\/)/, homedir()));
}

function storeBundle(name: string, certificates: string[]): string {
  return storeFile(name, `${[...new Set(certificates)].join("\n")}\n`);
}

/** Makes clients trust our CA as well as all that they trusted before. */
export function trustVariables(
  caFile: string,
  base: NodeJS.ProcessEnv,
): { variables: Variables; bundle: string } {
  const home = base["HOME"] ?? homedir();
  const wgetrcFile = base["WGETRC"] ?? path.join(home, ".wgetrc");
  const wgetrc = readIfPresent(wgetrcFile).toString();
  const gitFiles = [path.join(home, ".gitconfig"), path.join(home, ".config/git/config")];
  const gitConfig = gitFiles.map((file) => readIfPresent(file).toString()).join("\n");

  const ours = certificatesIn(readFileSync(caFile, "latin1"));
  const theirs = certificatesOf([
    ...BUNDLE_VARIABLES.map((name) => base[name]),
    ...filesNamedIn(wgetrc, /ca[_-]?certificate/),
    ...filesNamedIn(gitConfig, /sslCAInfo/),
  ]);
  const bundle = storeBundle("ca-bundle.pem", [...ours, ...systemRoots(), ...theirs]);
  const wgetSettings = wgetrc.split("\n").filter((line) => line !== "" && !namesLaunchFile(line));

  const variables = {
    ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, bundle])),
    // Node adds these to its own roots, and parses them at every start: the fewer the better.
    NODE_EXTRA_CA_CERTS: storeBundle("extra-cas.pem", [
      ...ours,
      ...certificatesOf([base["NODE_EXTRA_CA_CERTS"]]),
    ]),
    // Built with GnuTLS, wget reads no variable for this.
    WGETRC: storeFile("wgetrc", [...wgetSettings, `ca_certificate = ${bundle}\n`].join("\n")),
  };
  return { variables, bundle };
}
