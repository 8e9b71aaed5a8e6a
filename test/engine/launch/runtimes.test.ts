import { execFileSync } from "node:child_process";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { PROBES } from "../../../electron/engine/launch/probes";
import { runProbe } from "../../../electron/engine/launch/run-probe";
import { has } from "../../support/requirements";
import { startUpstream } from "../../support/upstream";
import { API, folderWith, runThrough, startCalmCapture, urlsSeenBy } from "./support";

vi.setConfig({ testTimeout: 180_000 });

const answerEmpty = (_request, response) => response.end();

for (const probe of PROBES) {
  const library = /^Python (\w+)/.exec(probe.name)?.[1];

  describe.skipIf(!has(probe.programs[0], library && ["-c", `import ${library}`]))(probe.name, () => {
    const probeWith = (env, capture, url) =>
      runProbe({ ...probe, env: { ...probe.env, ...env } }, capture.target, url);

    test("reaches a watched HTTPS URL despite inherited proxy variables", async () => {
      const capture = await startCalmCapture();
      const env = {
        https_proxy: "http://corp.test:1",
        HTTPS_PROXY: "http://corp.test:1",
        no_proxy: ".example.test",
      };
      expect(await probeWith(env, capture, `${API}/items`)).toMatchObject({ status: "ok" });
      expect(urlsSeenBy(capture)[0]).toContain(`${API}/items`);
      expect(capture.session.state.notices()).toEqual([]);
    });

    test("reaches a watched plain-HTTP server on localhost", async () => {
      const { port } = await startUpstream(answerEmpty, { secure: false });
      // Go never uses a proxy for the name localhost.
      const url = `http://${probe.name === "Go" ? "api.localhost" : "localhost"}:${port}/items`;
      const capture = await startCalmCapture({ watch: [`${url}*`], offline: false });
      expect(await probeWith({ NO_PROXY: "localhost,127.0.0.1" }, capture, url)).toMatchObject({
        status: "ok",
      });
      expect(urlsSeenBy(capture)[0]).toContain(url);
    });

    test("still trusts the user's own CA on an unwatched host", async () => {
      const { url, caFile } = await startUpstream(answerEmpty);
      const capture = await startCalmCapture();
      const env = { [probe.programs[0] === "node" ? "NODE_EXTRA_CA_CERTS" : "SSL_CERT_FILE"]: caFile };
      expect(await probeWith(env, capture, `${url}/`)).toMatchObject({ status: "ok" });
      expect(urlsSeenBy(capture)).toEqual([]);
    });

    test("fails, and says why, on a certificate that nobody trusts", async () => {
      const { url } = await startUpstream(answerEmpty);
      const check = await probeWith({}, await startCalmCapture(), `${url}/`);
      expect(check).toMatchObject({ status: "failed", detail: expect.stringMatching(/certif/i) });
    });
  });
}

describe.skipIf(!has("javac"))("Java's own settings", () => {
  const APP = `class App { public static void main(String[] urls) throws Exception {
    for (String url : urls) new java.net.URI(url).toURL().openStream().close();
    System.out.println("greeting=" + System.getProperty("greeting"));
  } }`;

  test.each(["PKCS12", "JKS"])("options and a %s trust store with a password are kept", async (type) => {
    const upstream = await startUpstream(answerEmpty);
    const folder = folderWith({ "App.java": APP });
    const store = path.join(folder, "own.store");
    const keytool = ["-importcert", "-noprompt", "-file", upstream.caFile, "-storepass", "secret123"];
    execFileSync("keytool", [...keytool, "-keystore", store, "-storetype", type], { stdio: "ignore" });
    const trust = `-Djavax.net.ssl.trustStore="${store}" -Djavax.net.ssl.trustStorePassword=secret123`;
    const env = { JAVA_TOOL_OPTIONS: `-Dgreeting="hello there" -Dhttps.proxyHost=corp.test ${trust}` };

    const capture = await startCalmCapture();
    const run = await runThrough(capture, ["java", "App.java", `${API}/a`, upstream.url], { folder, env });
    expect(run).toEqual({ code: 0, output: expect.stringContaining("greeting=hello there\n") });
    expect(urlsSeenBy(capture)).toEqual([`${API}/a`]);
  });
});

test.for([
  ["wget", ".wgetrc", (file) => `# mine\r\nCA_Certificate = ${file}\r\n`, "-qO-"],
  ["git", ".gitconfig", (file) => `[http]\n\tsslCAInfo = "${file}"\n`, "ls-remote"],
])("%s still trusts the CA named in %s", async ([program, name, settings, option], { skip }) => {
  skip(!has(program));
  const { url, caFile } = await startUpstream(answerEmpty);
  const env = { HOME: folderWith({ [name]: settings(caFile) }) };
  expect(await runThrough(await startCalmCapture(), [program, option, url], { env })).toMatchObject({
    code: 0,
  });
});
