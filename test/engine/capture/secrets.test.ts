import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { writeReport } from "../../../electron/engine/reports/write";
import { clientOf, rulesOf, startTestCapture } from "../../support/capture";
import { scratchFolder } from "../../support/cli";
import { sendRaw } from "../../support/raw-client";
import { startUpstream } from "../../support/upstream";

const SECRET = "hunter2hunter2";

async function everythingWritten(capture) {
  await capture.stop({ appEnded: true });
  const folder = scratchFolder();
  const reports = ["html", "json", "md", "har", "xml"].map((type) => path.join(folder, `report.${type}`));
  for (const file of reports) await writeReport(capture.session, file);
  return [capture.session.file, ...reports].map((file) => readFileSync(file, "utf8"));
}

/** Twice, so that there is a finding and every report names the request. */
async function throttledTwice(url, options, settings = { watch: ["api.test"] }) {
  const capture = await startTestCapture({ failureRate: 100, retryAfter: 60, ...settings });
  const call = clientOf(capture);
  await call(url, options);
  await call(url, options);
  expect(rulesOf(capture)).toEqual(["early-retry"]);
  return capture;
}

async function expectNoSecret(capture, trace) {
  for (const text of await everythingWritten(capture)) {
    expect(text).toContain(trace);
    expect(text).not.toContain(SECRET);
  }
}

describe("neither the journal nor a report holds a secret in", () => {
  test.each([
    ["Authorization", `Bearer ${SECRET}`],
    ["authorization", `AWS4-HMAC-SHA256 Credential=${SECRET}/2026, Signature=${SECRET}`],
    ["X-API-Key", SECRET],
    ["api-key", SECRET],
    ["x-goog-api-key", SECRET],
    ["Ocp-Apim-Subscription-Key", SECRET],
    ["X-Shopify-Access-Token", SECRET],
    ["PRIVATE-TOKEN", SECRET],
    ["X-Hub-Signature-256", SECRET],
    ["Cookie", `a=1; session=${SECRET}`],
    ["Referer", `https://app.test/?access_token=${SECRET}`],
    ["Sec-WebSocket-Protocol", `realtime, openai-insecure-api-key.${SECRET}`],
  ])("the header %s", async (name, value) => {
    await expectNoSecret(
      await throttledTwice("https://api.test/path", { headers: { [name]: value } }),
      "/path",
    );
  });

  test.each([
    "key",
    "api_key",
    "apiKey",
    "access_token",
    "sig",
    "X-Amz-Signature",
    "client_secret",
    "api%5Fkey",
  ])("the query parameter %s", async (name) =>
    expectNoSecret(await throttledTwice(`https://api.test/path?a=1&${name}=${SECRET}`), "/path"),
  );

  test.each([
    ["slack", `https://hooks.slack.com/services/T1/B1/${SECRET}`, "/services/"],
    ["discord", `https://discord.com/api/v10/webhooks/1/${SECRET}`, "/webhooks/"],
  ])("the path of a %s webhook", async (preset, url, trace) => {
    await expectNoSecret(await throttledTwice(url, { method: "POST" }, { presets: [preset] }), trace);
  });

  test("a request's body", async () => {
    await expectNoSecret(
      await throttledTwice("https://api.test/path", { method: "POST", body: SECRET }),
      "/path",
    );
  });

  test("a URL's user info, or the proxy's credentials", async () => {
    const capture = await startTestCapture({
      watch: ["http://api.test/*"],
      failureRate: 100,
      retryAfter: 60,
    });
    const head = `GET http://me:${SECRET}@api.test/path HTTP/1.1\r\nProxy-Authorization: Basic ${SECRET}`;
    for (let i = 0; i < 2; i++)
      await sendRaw(capture, `${head}\r\nHost: api.test\r\nConnection: close\r\n\r\n`);
    await expectNoSecret(capture, "/path");
  });

  test("what the real API sends back", async () => {
    const upstream = await startUpstream((request, response) => {
      response.writeHead(request.url === "/ok" ? 200 : 429, {
        "retry-after": "60",
        "set-cookie": `session=${SECRET}-new`,
        "x-echo": request.headers.authorization,
      });
      response.end(request.url === "/ok" ? `${SECRET}-data` : `Too many calls with the key ${SECRET}-key`);
    });
    const options = { headers: { authorization: `Bearer ${SECRET}-key` } };
    const capture = await throttledTwice(`${upstream.url}/path`, options, upstream.settings);
    await clientOf(capture)(`${upstream.url}/ok`, options);
    await expectNoSecret(capture, "/path");
  });
});

test("two credentials are two callers, and their hashes differ from one session to the next", async () => {
  const maskedIn = async () => {
    const capture = await startTestCapture({ watch: ["api.test"], failureRate: 100, retryAfter: 60 });
    for (const key of ["first-key", "second-key"])
      await clientOf(capture)("https://api.test/", { headers: { "x-api-key": key } });
    expect(rulesOf(capture)).toEqual([]);
    await capture.stop();
    return readFileSync(capture.session.file, "utf8").match(/REDACTED-[\w-]+/g);
  };
  expect(new Set([...(await maskedIn()), ...(await maskedIn())]).size).toBe(4);
});

test("bodies are stored on request, still without the request's credentials", async () => {
  const options = { method: "POST", body: `my prompt ${SECRET}`, headers: { "x-api-key": SECRET } };
  const capture = await throttledTwice("https://api.test/", options, {
    watch: ["api.test"],
    storeBodies: true,
  });
  await capture.stop();
  expect(readFileSync(capture.session.file, "utf8")).toContain("my prompt REDACTED");
});

test("the detail of a request is masked until it is revealed", async () => {
  const capture = await startTestCapture({ watch: ["api.test"] }, { keepBodies: true });
  await clientOf(capture)(`https://api.test/?key=${SECRET}`, { method: "POST", body: `echo ${SECRET}` });
  expect(JSON.stringify(await capture.session.detail(0))).not.toContain(SECRET);
  expect(await capture.session.detail(0, true)).toMatchObject({
    url: `https://api.test/?key=${SECRET}`,
    requestBody: { text: `echo ${SECRET}` },
  });
});

test.skipIf(process.platform === "win32")("sessions and the CA key are for their owner alone", async () => {
  const capture = await startTestCapture();
  await capture.stop();
  const sessions = path.dirname(capture.session.file);
  const files = readdirSync(sessions).map((name) => path.join(sessions, name));
  for (const file of [sessions, ...files, path.join(path.dirname(capture.caFile), "ca.key")])
    expect(statSync(file).mode & 0o077, file).toBe(0);
});
