import { readFileSync } from "node:fs";
import net from "node:net";
import { request } from "undici";
import { expect, test } from "vitest";
import { clientOf } from "../support/capture";
import { startCli } from "../support/cli";
import { connectTo, sendRaw } from "../support/raw-client";

async function start(...options) {
  const running = await startCli([
    "start",
    "--offline",
    "--watch",
    "api.test",
    "--failure-rate",
    "0",
    ...options,
  ]);
  const api = async (route, body, headers) => {
    const [method, path] = route.split(" ");
    const response = await request(running.control + path, {
      method,
      body: typeof body === "object" ? JSON.stringify(body) : body,
      headers: { authorization: `Bearer ${running.token}`, ...headers },
    });
    const text = await response.body.text();
    return { status: response.statusCode, body: text.startsWith("{") ? JSON.parse(text) : text };
  };
  const call = clientOf(running);
  let calls = 0;
  return {
    ...running,
    api,
    call,
    nextStatus: async () => (await call(`https://api.test/${calls++}`)).status,
  };
}

test("the failure rate and the faults change live", async () => {
  const { api, nextStatus } = await start();
  expect((await api("GET /api/settings")).body).toMatchObject({ failureRate: 0, offline: true });
  expect(await nextStatus()).toBe(200);
  expect((await api("PATCH /api/settings", { failureRate: 100 })).body.failureRate).toBe(100);
  expect(await nextStatus()).toBe(429);
  await api("PATCH /api/settings", { faults: ["unavailable"] });
  expect(await nextStatus()).toBe(503);
});

test("the next N requests are throttled, and limits are reset", async () => {
  const { api, nextStatus } = await start("--limit", "1/1h");
  await api("POST /api/throttle", { count: 2 });
  expect([await nextStatus(), await nextStatus(), await nextStatus(), await nextStatus()]).toEqual([
    429, 429, 200, 429,
  ]);
  await api("POST /api/limits/reset");
  expect(await nextStatus()).toBe(200);
});

test("a reset lifts the waits stated so far", async () => {
  const { api, call } = await start("--retry-after", "60");
  await api("POST /api/throttle");
  await call("https://api.test/");
  await api("POST /api/limits/reset");
  expect((await call("https://api.test/")).status).toBe(200);
  expect((await api("GET /api/summary")).body).toMatchObject({ violations: 0, warnings: 0, waiting: 0 });
});

test("the report is read live, and SIGTERM ends with the verdict", async () => {
  const { api, call, child, session } = await start("--retry-after", "60");
  await api("POST /api/throttle");
  for (let i = 0; i < 2; i++) await call("https://api.test/");
  expect((await api("GET /api/report")).body).toMatchObject({
    verdict: "fail",
    findings: [{ rule: "early-retry" }],
  });
  expect((await api("GET /api/summary")).body).toMatchObject({ violations: 1 });
  expect((await api("GET /api/report?format=md")).body).toContain("early-retry");
  child.kill("SIGTERM");
  expect((await child).exitCode).toBe(1);
  expect(readFileSync(session, "utf8")).toContain('"type":"stop"');
});

test("a bad change is refused whole, by name", async () => {
  const { api } = await start();
  for (const [patch, message] of [
    [{ failureRate: 250, latencyMs: 1 }, /failureRate.*0 to 100/],
    [{ failureRat: 5, latencyMs: 1 }, /failureRat/],
    [{ faults: ["nope"], latencyMs: 1 }, /nope/],
    ["{", /not JSON/],
    [`"${"x".repeat(2 ** 20)}"`, /larger than/],
  ])
    expect(await api("PATCH /api/settings", patch)).toEqual({
      status: 400,
      body: { error: expect.stringMatching(message) },
    });
  expect((await api("GET /api/settings")).body).toMatchObject({ failureRate: 0, latencyMs: 50 });
});

test("a missing token, a foreign Origin and a foreign Host are refused", async () => {
  const { api } = await start();
  const statusWith = async (headers) => (await api("GET /api/settings", undefined, headers)).status;
  expect(await statusWith({ authorization: undefined })).toBe(401);
  expect(await statusWith({ authorization: "Bearer wrong" })).toBe(401);
  expect(await statusWith({ origin: "https://page.test" })).toBe(403);
  expect(await statusWith({ origin: "null" })).toBe(403);
  expect(await statusWith({ host: "page.test" })).toBe(403);
});

test("the API cannot be reached through the proxy, even with the token", async () => {
  const running = await start();
  const { port } = new URL(running.control);
  for (const host of ["127.0.0.1", "localhost", "127.1", "[::ffff:127.0.0.1]"]) {
    const url = `http://${host}:${port}`;
    const head = `GET ${url}/api/settings HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nAuthorization: Bearer ${running.token}`;
    expect(await sendRaw(running, `${head}\r\nConnection: close\r\n\r\n`)).toMatch(
      /^HTTP\/1.1 502.*Retryscope's own/s,
    );
    await expect(connectTo(url, running)).rejects.toThrow("502");
  }
});

test.runIf(process.platform === "linux")("both listeners are bound to 127.0.0.1 alone", async () => {
  const { proxy, control } = await start();
  for (const url of [proxy, control]) {
    const other = net.connect(Number(new URL(url).port), "127.0.0.2");
    const outcome = await new Promise((resolve) => other.on("error", resolve).on("connect", resolve));
    expect(outcome?.code).toBe("ECONNREFUSED");
  }
});
