import { once } from "node:events";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { has } from "../../support/requirements";
import { startUpstream } from "../../support/upstream";
import { API, ELECTRON, folderWith, runThrough, startCalmCapture, urlsSeenBy } from "./support";

const require = createRequire(import.meta.url);
const library = (name) => `require(${JSON.stringify(require.resolve(name))})`;

const PRELUDE = `import { createRequire } from "node:module";
import { once } from "node:events";
const require = createRequire(import.meta.url);
const get = (url, options = {}) => new Promise((resolve, reject) =>
  require(url.split(":")[0]).get(url, options, (response) => resolve(response.resume())).on("error", reject));
`;

const CLIENTS = {
  fetch: `await fetch(url)`,
  "a kept-alive agent": `await get(url, { agent: new (require("https").Agent)({ keepAlive: true, timeout: 30000 }) })`,
  "a client with its own CA list": `await get(url, { ca: require("tls").rootCertificates[0] })`,
  "undici's own Agent": `const { Agent, request } = ${library("undici")}; await request(url, { dispatcher: new Agent() })`,
  "undici reading the proxy variables": `const { EnvHttpProxyAgent, request } = ${library("undici")};
    await request(url, { dispatcher: new EnvHttpProxyAgent() })`,
  axios: `await ${library("axios")}.get(url)`,
  http2: `const session = require("http2").connect(url);
    await once(session.request({ ":path": new URL(url).pathname }).resume(), "end"); session.close()`,
  "a named import of tls.connect": `const { connect } = await import("node:tls"); const { host, pathname } = new URL(url);
    const socket = connect(443, host, { servername: host }); socket.write("GET " + pathname + " HTTP/1.1\\r\\nHost: " + host + "\\r\\n\\r\\n");
    await once(socket, "data"); socket.destroy()`,
  "a worker": `await once(new (require("worker_threads").Worker)("fetch('" + url + "')", { eval: true }), "exit")`,
  "a child process": `require("child_process").execFileSync(process.execPath, ["-e", "fetch('" + url + "')"])`,
};

describe.each([["Node", process.execPath], ...(has(ELECTRON) ? [["Electron's Node", ELECTRON]] : [])])(
  "%s",
  (_name, program) => {
    function run(capture, script, env = {}) {
      const folder = folderWith({ "app.mjs": PRELUDE + script, "own.cjs": `console.log("own preload")` });
      return runThrough(capture, [program, "app.mjs"], {
        folder,
        env: { ELECTRON_RUN_AS_NODE: "1", ...env },
      });
    }

    test("every kind of client reaches the proxy, once", async () => {
      const capture = await startCalmCapture();
      const urls = Object.keys(CLIENTS).map((name) => `${API}/${name.replace(/\W+/g, "-")}`);
      const script = Object.values(CLIENTS).map(
        (client, index) => `{ const url = "${urls[index]}"; ${client}; }`,
      );
      expect(await run(capture, script.join("\n"))).toEqual({ code: 0, output: "" });
      expect(urlsSeenBy(capture)).toEqual(urls);
    });

    test("watching every local port takes in HTTP, but neither a database nor the proxy itself", async () => {
      const database = createServer((socket) => socket.end("the server speaks first"));
      await once(database.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void database.close());
      const { url } = await startUpstream((_request, response) => response.end(), {
        secure: false,
        host: "127.0.0.1",
      });
      const capture = await startCalmCapture({ watch: ["127.0.0.1:*"], offline: false });

      const { output } = await run(
        capture,
        `await fetch("${url}/fetch"); await get("${url}/http"); await ${library("axios")}.get("${url}/axios");
      require("net").connect(${database.address().port}, "127.0.0.1").pipe(process.stdout);`,
      );
      expect(output).toContain("the server speaks first");
      expect(urlsSeenBy(capture)).toEqual([`${url}/fetch`, `${url}/http`, `${url}/axios`]);
    });

    test("a running app follows changes to the watched list", async () => {
      const capture = await startCalmCapture();
      const control = await startUpstream(
        (_request, response) =>
          void capture.update({ watch: ["https://later.test/*"] }).then(() => response.end()),
        { secure: false },
      );
      await run(
        capture,
        `await fetch("${API}/first"); await fetch("${control.url}"); await fetch("https://later.test/second")`,
      );
      expect(urlsSeenBy(capture)).toEqual([`${API}/first`, "https://later.test/second"]);
    });

    test("an unwatched host is left alone, and named in a notice", async () => {
      const capture = await startCalmCapture();
      const { output } = await run(
        capture,
        `const lookup = (host, options, done) => setImmediate(done, new Error("looked up " + host));
      await get("https://other.test/", { lookup }).catch(({ message }) => console.log(message))`,
      );
      expect(output).toBe("looked up other.test\n");
      expect(capture.session.state.notices()).toMatchObject([{ kind: "unwatched", host: "other.test" }]);
    });

    test("NODE_USE_ENV_PROXY does not make a request pass twice", async () => {
      const capture = await startCalmCapture();
      await run(capture, `await fetch("${API}/a"); await get("${API}/b")`, { NODE_USE_ENV_PROXY: "1" });
      expect(urlsSeenBy(capture)).toEqual([`${API}/a`, `${API}/b`]);
    });

    test("the user's own NODE_OPTIONS still apply", async () => {
      const capture = await startCalmCapture();
      const { output } = await run(capture, `await fetch("${API}/a")`, {
        NODE_OPTIONS: `--require "./own.cjs"`,
      });
      expect(output).toBe("own preload\n");
      expect(urlsSeenBy(capture)).toEqual([`${API}/a`]);
    });

    test("once the capture has stopped, requests fail rather than reach the real API", async () => {
      const upstream = await startUpstream((_request, response) => response.end());
      const capture = await startCalmCapture(upstream.settings);
      await capture.stop();
      const script = `await fetch("${upstream.url}").catch(({ cause }) => console.log(cause.code))`;
      expect(await run(capture, script, { NODE_EXTRA_CA_CERTS: upstream.caFile })).toEqual({
        code: 0,
        output: "ECONNREFUSED\n",
      });
    });
  },
);
