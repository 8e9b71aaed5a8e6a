import { once } from "node:events";
import net from "node:net";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { Throttler } from "../../../electron/core/throttle/throttler";
import { clientOf, startTestCapture } from "../../support/capture";
import { connectHttp2, connectTo, exchange, openRequest, portOf, sendRaw } from "../../support/raw-client";
import { startUpstream } from "../../support/upstream";

const API = "https://api.test/things";
const offline = (settings) =>
  startTestCapture({ watch: ["api.test"], failureRate: 0, latencyMs: 0, ...settings });
const soon = (check) => vi.waitFor(check, 20_000);

test("the proxy listens on loopback alone", async () => {
  const listen = vi.spyOn(net.Server.prototype, "listen");
  const capture = await offline();
  await exchange(API, capture);
  expect(listen.mock.contexts.map((server) => server.address().address)).toEqual(["127.0.0.1"]);
  listen.mockRestore();
});

test("an API that is down gives a 502 of ours, which is no throttle", async () => {
  const upstream = await startUpstream(() => {});
  upstream.server.close();
  const capture = await startTestCapture(upstream.settings);
  for (let i = 0; i < 5; i++) expect((await exchange(upstream.url, capture)).status).toBe(502);
  expect(capture.session.state.row(0)).toMatchObject({
    source: "proxy",
    error: expect.stringContaining("ECONNREFUSED"),
  });
  expect(capture.session.state.summary()).toMatchObject({ throttled: 0, violations: 0 });
});

test("an API whose certificate is not trusted never sees the request", async () => {
  const handler = vi.fn((_, response) => response.end());
  const upstream = await startUpstream(handler);
  const capture = await startTestCapture({ ...upstream.settings, upstreamCaFiles: [] });
  const { status, bytes } = await exchange(upstream.url, capture);
  expect([status, String(bytes), handler.mock.calls]).toEqual([
    502,
    expect.stringMatching(/certificate/),
    [],
  ]);
  await capture.update({ upstreamCaFiles: [upstream.caFile] });
  expect((await exchange(upstream.url, capture)).status).toBe(200);
});

test("a client that does not trust the CA is reported", async () => {
  const capture = await offline();
  await execa("curl", ["-s", "--noproxy", "", "-x", capture.proxy, API], { reject: false });
  await soon(() =>
    expect(capture.session.state.notices()).toMatchObject([
      { kind: "certificate-rejected", host: "api.test" },
    ]),
  );
  expect(capture.session.state.summary().inconclusiveReason).toMatch(/did not trust/);
});

test("offline, a host that is not watched is refused without being dialled", async () => {
  const capture = await offline();
  expect(await sendRaw(capture, "CONNECT other.test:443 HTTP/1.1\r\n\r\n")).toMatch(/502.*offline/s);
});

test("malformed requests get a 400 and a notice, and the proxy goes on", async () => {
  const capture = await offline();
  expect(await sendRaw(capture, "NOT HTTP AT ALL\r\n\r\n")).toMatch(/^HTTP\/1.1 400/);
  expect(await sendRaw(capture, "CONNECT [:: HTTP/1.1\r\n\r\n")).toMatch(/^HTTP\/1.1 400/);
  const socket = await connectTo(API, capture);
  socket.write("GET / HTTP/1.1\r\nBad Header\r\n\r\n");
  expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 400/);
  expect(capture.session.state.notices()).toContainEqual(
    expect.objectContaining({ kind: "malformed-request", host: "api.test" }),
  );
  expect((await exchange(API, capture)).status).toBe(200);
});

test("half-sent requests become rows that say so", async () => {
  const capture = await offline();
  const request = await openRequest(API, capture, { method: "POST", headers: ["Content-Length", "100"] });
  request.on("error", () => {}).write("half", () => setTimeout(() => request.destroy(), 30));
  const stream = (await connectHttp2(API, capture)).request({ ":method": "POST" }).on("error", () => {});
  stream.write("half", () => setTimeout(() => stream.destroy(new Error("cancel")), 30));
  const { state } = capture.session;
  await soon(() =>
    expect([0, 1].map((id) => state.row(id).error)).toEqual(
      Array(2).fill("The client closed the connection"),
    ),
  );
});

test("a request for the proxy's own address is answered, not looped", async () => {
  const capture = await startTestCapture({ watch: ["*"], offline: false, failureRate: 0 });
  const own = `localhost:${portOf(capture)}`;
  for (const target of ["/", `http://${own}/`]) {
    expect(await sendRaw(capture, `GET ${target} HTTP/1.0\r\nHost: ${own}\r\n\r\n`)).toMatch(
      /400.*own address/s,
    );
  }
  expect(String((await exchange(`http://${own}/`, capture)).bytes)).toMatch(/own address/);
});

test("1,000 connections at once are all answered and recorded", async () => {
  const capture = await offline({ failureRate: 50, latencyMs: 50 });
  const answers = await Promise.all(Array.from({ length: 1000 }, (_, i) => exchange(`${API}/${i}`, capture)));
  const throttled = answers.filter(({ status }) => status === 429).length;
  expect(throttled).toBeGreaterThan(400);
  expect(capture.session.state.summary()).toMatchObject({ requests: 1000, throttled, violations: 0 });
}, 120_000);

test("a compression bomb is relayed, and previewed without being expanded", async () => {
  const bomb = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(10 * 2 ** 20))));
  const upstream = await startUpstream((_, response) =>
    response.writeHead(429, { "content-encoding": "gzip", "retry-after": "1" }).end(bomb),
  );
  const capture = await startTestCapture(upstream.settings, { keepBodies: true });
  expect((await exchange(upstream.url, capture)).bytes.equals(bomb)).toBe(true);
  const { responseBody, throttled } = await capture.session.detail(0);
  expect([throttled, responseBody.binary, responseBody.text.length < 2 ** 20]).toEqual([true, true, true]);
});

test("after an internal error the request is not forwarded", async () => {
  const handler = vi.fn((_, response) => response.end());
  const upstream = await startUpstream(handler);
  const capture = await startTestCapture(upstream.settings);
  vi.spyOn(Throttler.prototype, "decide").mockImplementationOnce(() => {
    throw new Error("a bug");
  });
  const call = clientOf(capture);
  expect(await call(upstream.url)).toMatchObject({ status: 502, text: expect.stringContaining("a bug") });
  expect(handler).not.toHaveBeenCalled();
  expect((await call(upstream.url)).status).toBe(200);
});

test.each([3_600_000, -3_600_000])(
  "a wall-clock jump of %i ms during a wait changes no verdict",
  async (jump) => {
    const capture = await offline({ failureRate: 100, maxFaults: 2, retryAfter: 30 });
    const call = clientOf(capture);
    await call(`${API}/hasty`);
    await capture.update({ retryAfter: 0 });
    await call(`${API}/patient`);
    const realNow = Date.now;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => realNow() + jump);
    const statuses = [(await call(`${API}/hasty`)).status, (await call(`${API}/patient`)).status];
    clock.mockRestore();
    expect(statuses).toEqual([429, 200]);
    expect(capture.session.state.findings().filter(({ severity }) => severity === "violation")).toMatchObject(
      [{ url: `${API}/hasty` }],
    );
  },
);
