import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { clientOf, rulesOf, startTestCapture } from "../../support/capture";
import { openRequest } from "../../support/raw-client";
import { startUpstream } from "../../support/upstream";

const API = "https://api.test/things";

async function setUp(settings) {
  const capture = await startTestCapture({
    watch: ["api.test"],
    failureRate: 100,
    latencyMs: 0,
    ...settings,
  });
  return { capture, call: clientOf(capture) };
}

async function statusesOf(call, count, url = (i) => `${API}/${i}`, options) {
  const statuses = [];
  for (let i = 0; i < count; i++) statuses.push((await call(url(i), options)).status);
  return statuses;
}

describe("faults", () => {
  test("a seed repeats the sequence, at about the failure rate", async () => {
    const sequence = async (seed) => statusesOf((await setUp({ failureRate: 30, seed })).call, 200);
    const [first, again, other] = await Promise.all([7, 7, 8].map(sequence));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(first.filter((status) => status === 429).length).toBeCloseTo(60, -1.5);
  });

  test("settings take effect on the next request of the same connection", async () => {
    const { capture, call } = await setUp({ failureRate: 0 });
    const statuses = [];
    for (const patch of [
      {},
      { failureRate: 100 },
      { inject: false },
      { inject: true, faults: ["unavailable"] },
    ]) {
      await capture.update(patch);
      statuses.push((await call(`${API}/${statuses.length}`)).status);
    }
    expect(statuses).toEqual([200, 429, 200, 503]);
    await expect(capture.update({ faults: ["nope"], failureRate: 0 })).rejects.toThrow(/No fault "nope"/);
    expect(capture.settings.failureRate).toBe(100);
  });

  test("an early retry is throttled again with the time left, and does not move the deadline", async () => {
    const { capture, call } = await setUp({ maxFaults: 1, retryAfter: 2 });
    await call(API);
    await sleep(1100);
    const { status, headers } = await call(API);
    expect([status, headers["retry-after"]]).toEqual([429, "1"]);
    await vi.waitUntil(async () => (await call(API)).status === 200, { timeout: 10_000, interval: 100 });
    expect(capture.session.state.findings()[0]).toMatchObject({ rule: "early-retry", askedMs: 2000 });
  });

  test("a wait stated as a date is kept by sleeping until that date", async () => {
    const { capture, call } = await setUp({ maxFaults: 1, retryAfter: 1, retryAfterFormat: "date" });
    const { headers } = await call(API);
    expect(Date.parse(headers["retry-after"]) - Date.parse(headers.date)).toBeGreaterThanOrEqual(1000);
    await sleep(Date.parse(headers["retry-after"]) - Date.now());
    expect([(await call(API)).status, rulesOf(capture)]).toEqual([200, []]);
  });

  test("a never-retry fault sticks to its call", async () => {
    const { capture, call } = await setUp({
      presets: ["openai"],
      faults: ["insufficient-quota"],
      maxFaults: 1,
    });
    expect(await statusesOf(call, 3, (i) => `${API}/${i >> 1}`)).toEqual([429, 429, 200]);
    expect(rulesOf(capture)).toEqual(["futile-retry"]);
  });

  test("a preflight is never throttled, and a throttle shows its wait to browser code", async () => {
    const { call } = await setUp();
    const origin = "https://app.test";
    const preflight = await call(API, {
      method: "OPTIONS",
      headers: { origin, "access-control-request-method": "PUT" },
    });
    expect(preflight).toMatchObject({ status: 204, headers: { "access-control-allow-methods": "PUT" } });
    const { headers } = await call(API, { headers: { origin } });
    expect(headers).toMatchObject({
      "access-control-allow-origin": origin,
      "access-control-expose-headers": expect.stringMatching(/retry-after/i),
    });
  });

  test("instant retries of a reset connection are a storm", async () => {
    const { capture, call } = await setUp({ faults: ["reset"] });
    for (let i = 0; i < 12; i++) await expect(call(API)).rejects.toThrow(/ECONNRESET/);
    expect(rulesOf(capture)).toContain("retry-storm");
  });
});

describe("what makes a request the same", () => {
  const post = (body, type = "text/plain") => ({ method: "POST", body, headers: { "content-type": type } });
  const form = (boundary) =>
    post(`--${boundary}\r\n\r\nvalue\r\n--${boundary}--`, `multipart/form-data; boundary=${boundary}`);
  const large = (end) => post("x".repeat(9 * 2 ** 20) + end);

  test.each([
    ["the same body", post("a"), post("a"), 1],
    ["another body", post("a"), post("b"), 0],
    ["another multipart boundary", form("aaaa"), form("bbbbbb"), 1],
    ["another key", { headers: { "x-api-key": "one" } }, { headers: { "x-api-key": "two" } }, 0],
    [
      "the same key and a new cookie",
      { headers: { "x-api-key": "k" } },
      { headers: { "x-api-key": "k", cookie: "a=1" } },
      1,
    ],
    ["the same large body", large("a"), large("a"), 1],
    ["a large body that differs at its end", large("a"), large("b"), 0],
  ])("%s", async (_, first, second, violations) => {
    const { capture, call } = await setUp({ maxFaults: 1, retryAfter: 60 });
    await call(API, first);
    await call(API, second);
    expect(capture.session.state.summary().violations).toBe(violations);
  });
});

describe("limits", () => {
  const github = "https://api.github.com/repos/o/r";
  const as = (token) => ({ headers: { authorization: `Bearer ${token}` } });

  test("count down per credential and resource, refuse when spent, and can be reset", async () => {
    const { capture, call } = await setUp({
      presets: ["github"],
      failureRate: 0,
      limit: { size: 2, seconds: 60 },
    });
    const seen = async (url, token) => {
      const { status, headers } = await call(url, as(token));
      return [status, headers["x-ratelimit-resource"], headers["x-ratelimit-remaining"]].join(" ");
    };
    const answers = [];
    for (let i = 0; i < 3; i++) answers.push(await seen(github, "a"));
    answers.push(await seen(github, "b"), await seen("https://api.github.com/search/issues", "a"));
    expect(answers).toEqual(["200 core 1", "200 core 0", "403 core 0", "200 core 1", "200 search 1"]);
    expect(rulesOf(capture)).toEqual(["ignored-budget"]);
    capture.resetLimits();
    expect(await seen(github, "a")).toBe("200 core 1");
  });

  test.each(["generic", "openai", "anthropic"])(
    "%s lets a client in once it has waited as told",
    async (preset) => {
      const { capture, call } = await setUp({
        presets: [preset],
        failureRate: 0,
        limit: { size: 2, seconds: 3 },
      });
      let answer;
      do answer = await call(API);
      while (answer.status === 200);
      await sleep(answer.headers["retry-after"] * 1000);
      expect([(await call(API)).status, capture.session.state.summary().violations]).toEqual([200, 0]);
    },
  );

  test("a concurrency limit frees its places as requests end", async () => {
    const { call } = await setUp({ presets: ["microsoft-graph"], failureRate: 0, latencyMs: 1500 });
    const mail = (i) => call(`https://graph.microsoft.com/v1.0/me/messages/${i}`, as("a"));
    const answers = await Promise.all([0, 1, 2, 3, 4, 5].map(mail));
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(2);
    expect((await mail(6)).status).toBe(200);
  });

  test("as many workers as a concurrency limit allows are never refused", async () => {
    const { call } = await setUp({ presets: ["microsoft-graph"], failureRate: 0 });
    const work = (worker) =>
      statusesOf(call, 50, (i) => `https://graph.microsoft.com/v1.0/me/messages/${worker}-${i}`, as("a"));
    expect(new Set((await Promise.all([0, 1, 2, 3].map(work))).flat())).toEqual(new Set([200]));
  });

  test("asking GitHub about a spent limit is free, truthful and no finding", async () => {
    const { call, capture } = await setUp({
      presets: ["github"],
      failureRate: 0,
      limit: { size: 1, seconds: 60 },
    });
    await call("https://api.github.com/user", as("a"));
    for (let i = 0; i < 2; i++) {
      const { text } = await call("https://api.github.com/rate_limit", as("a"));
      expect(JSON.parse(text).resources.core).toMatchObject({ limit: 1, remaining: 0, used: 1 });
    }
    expect(rulesOf(capture)).toEqual([]);
  });

  test("a rescaled limit's headers ride on the real API's stream", async () => {
    const upstream = await startUpstream((_, response) =>
      response.writeHead(200, { "X-RateLimit-Remaining": "4999" }).write("part"),
    );
    const capture = await startTestCapture({
      ...upstream.settings,
      presets: ["github"],
      limit: { size: 5, seconds: 60 },
    });
    const [response] = await once((await openRequest(upstream.url, capture)).end(), "response");
    expect([response.headers["x-ratelimit-remaining"], String(await once(response, "data"))]).toEqual([
      "4",
      "part",
    ]);
  });
});

describe("the real API's own throttles", () => {
  const gzipped = (value) => [{ "content-encoding": "gzip" }, gzipSync(JSON.stringify(value))];
  const resetIn = (seconds) => ({
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000) + seconds),
  });
  const secondary = gzipped({ message: "You have exceeded a secondary rate limit." });

  test.each([
    ["generic", 429, [{ "retry-after": "30" }], ["early-retry"]],
    ["generic", 503, [{ "retry-after": new Date(Date.now() + 600_000).toUTCString() }], ["early-retry"]],
    ["generic", 413, [{ "retry-after": "30" }], ["early-retry"]],
    ["generic", 429, [{ "retry-after": "30", "retry-after-ms": "0" }], []],
    ["generic", 429, [{ "retry-after": "Sun, 06 Nov 1994 08:49:37 GMT" }], []],
    ["generic", 429, [{ "retry-after": "soon" }], []],
    ["generic", 200, [{ "retry-after": "30" }], []],
    ["generic", 413, [{}], []],
    ["anthropic", 529, [{ "retry-after": "30" }], ["early-retry"]],
    ["github", 403, [resetIn(600), '{"message":"API rate limit exceeded"}'], ["early-retry"]],
    ["github", 403, secondary, ["early-retry"]],
    ["github", 403, [{}, '{"message":"Resource not accessible by integration"}'], ["futile-retry"]],
    [
      "openai",
      429,
      gzipped({ error: { type: "insufficient_quota", code: "insufficient_quota" } }),
      ["futile-retry"],
    ],
  ])(
    "%s: an instant retry of %i (case %#) is judged, and still forwarded",
    async (preset, status, [headers, body], rules) => {
      const handler = vi.fn((_, response) => response.writeHead(status, headers).end(body));
      const upstream = await startUpstream(handler);
      const capture = await startTestCapture({ ...upstream.settings, presets: [preset] });
      expect(await statusesOf(clientOf(capture), 2, () => upstream.url)).toEqual([status, status]);
      expect([handler.mock.calls.length, rulesOf(capture)]).toEqual([2, rules]);
    },
  );
});

describe("batches", () => {
  const batchOf = (...requests) => ({ method: "POST", body: JSON.stringify({ requests }) });
  const items = [
    { id: "1", method: "GET", url: "/me" },
    { id: "2", method: "GET", url: "/me/drive", dependsOn: ["1"] },
    { id: "3", method: "GET", url: "/users" },
  ];
  const statusById = ({ text }) =>
    Object.fromEntries(JSON.parse(text).responses.map(({ id, status }) => [id, status]));

  test("single items are throttled inside a 200, and one sent again early is throttled again", async () => {
    const { capture, call } = await setUp({ presets: ["microsoft-graph"], maxFaults: 1, retryAfter: 30 });
    const url = "https://graph.microsoft.com/v1.0/$batch";
    const answer = await call(url, batchOf(...items));
    expect([answer.status, statusById(answer)]).toEqual([200, { 1: 429, 2: 424, 3: 200 }]);
    expect(statusById(await call(url, batchOf({ ...items[0], id: "x" })))).toEqual({ x: 429 });
    expect(rulesOf(capture)).toEqual(["early-retry"]);
  });

  test("the real API gets only the items that were not throttled", async () => {
    const upstream = await startUpstream(async (request, response) => {
      const { requests } = JSON.parse(String(await request.toArray()));
      response.end(JSON.stringify({ responses: requests.map(({ id }) => ({ id, status: 201 })) }));
    });
    const { capture: offline } = await setUp({ presets: ["microsoft-graph"] });
    const presets = [{ ...offline.presets[0], batch: { urls: ["*/$batch"] } }];
    const capture = await startTestCapture(
      { ...upstream.settings, failureRate: 100, maxFaults: 1 },
      { presets },
    );
    expect(statusById(await clientOf(capture)(`${upstream.url}/$batch`, batchOf(...items)))).toEqual({
      1: 429,
      2: 424,
      3: 201,
    });
    await capture.stop({ appEnded: true });
    expect(rulesOf(capture)).toEqual(["dropped-batch-item"]);
  });
});
