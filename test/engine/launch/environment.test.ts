import { X509Certificate } from "node:crypto";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { launchEnvironment } from "../../../electron/engine/launch/environment";
import { launchFolder } from "../../../electron/engine/launch/files";
import { plainCertificatesIn } from "../../../electron/engine/launch/java-key-store";
import { certificatesIn } from "../../../electron/engine/launch/trust";
import { has } from "../../support/requirements";
import { startUpstream } from "../../support/upstream";
import { folderWith, startCalmCapture } from "./support";

const fingerprints = (certificates) => certificates.map((each) => new X509Certificate(each).fingerprint256);
const fingerprintsIn = (file) => fingerprints(certificatesIn(readFileSync(file, "utf8")));

test("applying the variables twice changes nothing", async () => {
  const { target } = await startCalmCapture();
  const base = {
    PATH: process.env.PATH,
    NODE_OPTIONS: `--max-old-space-size=512 --require "/my own/hook.js"`,
    PYTHONPATH: "/my/lib",
    JAVA_TOOL_OPTIONS: `-Xmx1g -Dname="a b"`,
    HTTPS_PROXY: "http://corp.test:3128",
    no_proxy: ".corp.test",
  };
  const once = { ...base, ...(await launchEnvironment(target, base)) };
  expect({ ...once, ...(await launchEnvironment(target, once)) }).toEqual(once);
  for (const name of ["NODE_OPTIONS", "PYTHONPATH", "JAVA_TOOL_OPTIONS", "no_proxy"])
    expect(once[name]).toContain(base[name]);
});

test("Java goes direct to the user's exempt hosts, but not to a watched one", async () => {
  const { target } = await startCalmCapture();
  const base = {
    NO_PROXY: "corp.test,.lan,10.0.0.0/8",
    JAVA_TOOL_OPTIONS: `-Dhttp.nonProxyHosts="own.test|*.example.test"`,
  };
  const { JAVA_TOOL_OPTIONS } = await launchEnvironment(target, base);
  expect(JAVA_TOOL_OPTIONS.match(/nonProxyHosts=\S*/g)).toEqual([
    "nonProxyHosts=own.test|corp.test|*.corp.test|*.lan",
  ]);
});

test("a corporate proxy's password is in no variable", async () => {
  const { target } = await startCalmCapture();
  const variables = await launchEnvironment(target, { HTTPS_PROXY: "http://me:hunter2@corp.test:3128" });
  expect(JSON.stringify(variables)).not.toContain("hunter2");
});

test.each([
  ["CRLF and a BOM", (pem) => `\uFEFF${pem.replace(/\r?\n/g, "\r\n")}`],
  ["comments and no last line break", (pem) => `# Zoë's CA\n${pem.trim()}`],
  [
    "a private key beside it",
    (pem) => `-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n${pem}`,
  ],
])("the user's CA file is kept when it has %s", async (_name, save) => {
  const { caFile } = await startUpstream(() => {});
  const { target } = await startCalmCapture();
  const theirs = path.join(folderWith({ "ca.pem": save(readFileSync(caFile, "utf8")) }), "ca.pem");
  const variables = await launchEnvironment(target, {
    REQUESTS_CA_BUNDLE: theirs,
    NODE_EXTRA_CA_CERTS: theirs,
    SSL_CERT_FILE: "/gone.pem",
  });

  const both = [...fingerprintsIn(target.caFile), ...fingerprintsIn(caFile)];
  expect(fingerprintsIn(variables.NODE_EXTRA_CA_CERTS)).toEqual(both);
  const bundle = fingerprintsIn(variables.REQUESTS_CA_BUNDLE);
  expect(bundle).toEqual(expect.arrayContaining(both));
  expect(bundle.length).toBeGreaterThan(50);
  expect(readFileSync(variables.REQUESTS_CA_BUNDLE, "utf8")).not.toContain("PRIVATE");
});

test("deleted files come back, for the owner only", async () => {
  const { target } = await startCalmCapture();
  const before = await launchEnvironment(target, {});
  rmSync(launchFolder(), { recursive: true });
  expect(await launchEnvironment(target, {})).toEqual(before);
  const modes = readdirSync(launchFolder(), { recursive: true }).map(
    (name) => statSync(path.join(launchFolder(), name)).mode & 0o777,
  );
  expect(new Set(modes)).toEqual(new Set([0o600, 0o700]));
});

test.skipIf(!has("keytool"))("reads a JDK's cacerts as keytool does, in both formats", () => {
  const keytool = (...args) =>
    execFileSync("keytool", [...args, "-storepass", "changeit"], {
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: Infinity,
    });
  const cacerts = path.resolve(realpathSync(which.sync("keytool")), "../../lib/security/cacerts");
  const listing = certificatesIn(keytool("-list", "-rfc", "-keystore", cacerts));
  expect(fingerprints(plainCertificatesIn(readFileSync(cacerts))).toSorted()).toEqual(
    fingerprints(listing).toSorted(),
  );

  const folder = folderWith({ "one.pem": listing[0] });
  const store = path.join(folder, "cacerts");
  const unencrypted = [
    "-J-Dkeystore.pkcs12.certProtectionAlgorithm=NONE",
    "-J-Dkeystore.pkcs12.macAlgorithm=NONE",
  ];
  keytool(
    "-importcert",
    "-noprompt",
    "-file",
    path.join(folder, "one.pem"),
    "-keystore",
    store,
    "-storetype",
    "PKCS12",
    ...unencrypted,
  );
  expect(fingerprints(plainCertificatesIn(readFileSync(store)))).toEqual(fingerprints([listing[0]]));
});
