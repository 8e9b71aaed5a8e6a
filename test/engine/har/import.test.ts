import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UserError } from "../../../electron/core/user-error";
import { openTraffic } from "../../../electron/engine/har/open-traffic";
import {
  exported,
  harEntry,
  harText,
  hastyCall,
  importEntries,
  scratchFile,
  throttled,
} from "../../support/har";

const rulesIn = async (entries, options = {}) =>
  (await importEntries(entries, options)).state.findings().map(({ rule }) => rule);

describe("judging", () => {
  test("finds an early retry, whatever the order of the entries", async () => {
    const { state } = await importEntries(hastyCall().toReversed());
    expect(state.findings()).toMatchObject([{ rule: "early-retry", exchange: 1, earlyByMs: 1550 }]);
  });

  test("allows for the coarser clock", async () => {
    const retryAt = (at) => [harEntry(0, throttled(2)), harEntry(at)];
    expect(await rulesIn(retryAt(1970))).toEqual([]);
    expect(await rulesIn(retryAt(1900))).toEqual(["early-retry"]);
    expect(await rulesIn(retryAt(1970), { toleranceMs: 10 })).toEqual(["early-retry"]);
  });

  test("allows a second when times are whole seconds", async () => {
    const at = (time, answer) =>
      harEntry(0, answer, { startedDateTime: `2026-05-01T12:00:${time}Z`, timings: { wait: 700 } });
    expect(await rulesIn([at("00", throttled(5)), at("05", {})])).toEqual([]);
    expect(await rulesIn([at("00", throttled(5)), at("04", {})])).toEqual(["early-retry"]);
  });

  test("does not blame a request that was queued before the throttle came", async () => {
    const queued = harEntry(10, {}, { timings: { blocked: 400, send: 0, wait: 50 } });
    expect(await rulesIn([harEntry(0, throttled(2)), queued])).toEqual([]);
  });

  test("tells requests apart by body and credential", async () => {
    const [first] = hastyCall({ posted: "a", sent: { Authorization: "one" } });
    const next = (posted, key) => harEntry(500, { posted, sent: { Authorization: key } });
    expect(await rulesIn([first, next("a", "one")])).toEqual(["early-retry"]);
    expect(await rulesIn([first, next("b", "one")])).not.toContain("early-retry");
    expect(await rulesIn([first, next("a", "two")])).toEqual([]);
  });

  test("picks presets by host, and the chosen one for the rest", async () => {
    const quota = (url) => [
      harEntry(0, { url, status: 429, body: '{"error":{"code":"insufficient_quota"}}' }),
      harEntry(900, { url }),
    ];
    expect(await rulesIn(quota("https://api.openai.com/v1/models"))).toEqual(["futile-retry"]);
    expect(await rulesIn(quota("https://gateway.test/v1/models"))).toEqual([]);
    expect(await rulesIn(quota("https://gateway.test/v1/models"), { presets: ["openai"] })).toEqual([
      "futile-retry",
    ]);
  });

  test("reads a base64 body", async () => {
    const url = "https://api.github.com/user";
    const content = { encoding: "base64", text: btoa("You have exceeded a secondary rate limit") };
    expect(
      await rulesIn([harEntry(0, { url }, { response: { status: 403, content } }), harEntry(900, { url })]),
    ).toEqual(["early-retry"]);
  });

  test("a file without throttles is inconclusive, and a wait that it cuts off is no giving up", async () => {
    expect((await importEntries([])).state.summary().verdict).toBe("inconclusive");
    expect((await importEntries([harEntry(0)])).state.summary().verdict).toBe("inconclusive");
    expect((await importEntries([harEntry(0, throttled(60))])).state.summary()).toMatchObject({
      waiting: 1,
      notes: 0,
    });
  });
});

describe("each writer's habits", () => {
  // In each, the throttle really came 400 ms after the entry began.
  test.for([
    {
      creator: "WebInspector",
      time: 400,
      timings: { blocked: 20, dns: 30, connect: 250, ssl: 200, send: 0, wait: 100, receive: 0 },
    },
    {
      creator: "Firefox",
      time: 700,
      timings: { blocked: 300, dns: 30, connect: 70, ssl: 200, send: 0, wait: 100, receive: 0 },
    },
    {
      creator: "WebKit Web Inspector",
      time: 400,
      timings: { blocked: -1, dns: -1, connect: -1, ssl: -1, send: 0, wait: 400, receive: 0 },
    },
    {
      creator: "mitmproxy",
      time: 700,
      timings: { connect: 100, ssl: 200, dns: null, send: 1, wait: 399, receive: 0 },
    },
    { creator: "HTTP Toolkit", time: 900, timings: { blocked: -1, send: 10, wait: 390, receive: 500 } },
    { creator: "no timings", time: 400, timings: {} },
  ])("$creator: the wait starts when the response came", async ({ creator, ...timing }) => {
    const { state } = await importEntries([harEntry(0, throttled(2), timing), harEntry(2405)], { creator });
    expect(state.attempts()[1].retry.waitedMs).toBe(2005);
  });

  test("skips what never reached the network", async () => {
    const { state } = await importEntries([
      harEntry(0, throttled(2)),
      harEntry(100, {}, { _fromCache: "memory" }),
      harEntry(200, {}, { _fetchType: "Disk Cache" }),
      harEntry(250, {}, { _fetchType: "Inspector Override" }),
      harEntry(0, {}, { startedDateTime: "", request: { method: "", url: "" } }),
      harEntry(300, {}, { response: { status: 200, _fetchedViaServiceWorker: true } }),
      harEntry(400, { url: "data:image/png;base64,AAAA" }),
    ]);
    expect(state.summary()).toMatchObject({ requests: 1, violations: 0 });
  });

  test("reads time zones, microseconds, fragments, pseudo-headers and failed requests", async () => {
    const session = await importEntries([
      harEntry(0, throttled(2, { url: "https://a.test/x#top", sent: { ":authority": "a.test" } }), {
        startedDateTime: "2026-05-01T14:00:00.123456+02:00",
      }),
      harEntry(
        500,
        { url: "https://a.test/x" },
        { response: { status: 0, _error: "net::ERR_ABORTED", content: {} } },
      ),
    ]);
    expect(session.state.summary().violations).toBe(1);
    expect(session.state.row(1).error).toBe("net::ERR_ABORTED");
    expect((await session.detail(0)).requestHeaders).toEqual([]);
  });

  test("reads text across the parser's buffers", async () => {
    const posted = "é\n🙂x".repeat(40_000);
    const [first] = hastyCall({ posted });
    const bodySize = async (entries) => (await (await importEntries(entries)).detail(0)).requestSize;
    expect(await bodySize([first])).toBe(Buffer.byteLength(posted));
    expect(await rulesIn([first, harEntry(500, { posted })])).toEqual(["early-retry"]);
  });

  test("a byte order mark and CRLF change nothing", async () => {
    const session = await openTraffic(
      scratchFile(`\uFEFF${harText(hastyCall()).replaceAll("\n", "\r\n")}\r\n`),
    );
    expect(session.state.summary().violations).toBe(1);
  });
});

describe("a broken file", () => {
  const good = harText(hastyCall());
  const lineOf = (text) => good.slice(0, good.lastIndexOf(text)).split("\n").length;

  test.for([
    {
      content: good.replace('"status": 200', '"status": oops'),
      message: `invalid JSON at line ${lineOf('"status": 200')}, column 21, after log.entries[0]`,
    },
    {
      content: good.replace('"status": 200,', '"status": 200,,'),
      message: `invalid JSON at line ${lineOf('"status": 200')}, column 25`,
    },
    {
      content: good.slice(0, good.indexOf('"status": 200')),
      message: `it is cut short at line ${lineOf('"status": 200')}`,
    },
    {
      content: harText([harEntry(0), harEntry(1, {}, { request: { method: "GET" } })]),
      message: "log.entries[1].request.url: expected string",
    },
    {
      content: harText([harEntry(0, {}, { startedDateTime: "01/02/2026" })]),
      message: "log.entries[0].startedDateTime: expected a date",
    },
    { content: '{"name": "a package"}', message: "it has no log.entries" },
    { content: '{"entries": []}', message: "it has no log.entries" },
    { content: "", message: "it is empty" },
    { content: gzipSync(good), message: "it is compressed" },
    { content: Buffer.from(`\uFEFF${good}`, "utf16le"), message: "it is saved as UTF-16" },
    {
      content: Buffer.from(good.replace("items", "café"), "latin1"),
      message: "text that is not UTF-8 at line",
    },
  ])("$message", async ({ content, message }) => {
    await expect(openTraffic(scratchFile(content))).rejects.toThrow(`Cannot read traffic.har: ${message}`);
  });

  test("past the limit, it is refused unread", async () => {
    const file = scratchFile("{");
    truncateSync(file, 501e6);
    await expect(openTraffic(file)).rejects.toThrow("the limit is 500 MB");
  });

  async function survives(content) {
    const result = await openTraffic(scratchFile(content)).catch((error) => error);
    if (result instanceof UserError) return;
    if (result instanceof Error) throw result;
    for (const format of ["json", "har"])
      expect(JSON.parse(await exported(result, format))).toBeTypeOf("object");
    expect(await exported(result, "html")).not.toContain("NaN");
  }

  function placesIn(value) {
    if (typeof value !== "object" || value === null) return [];
    return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
  }

  test.for(["a browser's", "our own"])("any damage to %s gives a result or a clear error", async (whose) => {
    const text = whose === "our own" ? await exported(await importEntries(hastyCall()), "har") : good;
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom(undefined, -1, 0, 1e308, -1e308, "", "http://", "https://%/"),
    );
    const replaced = fc.tuple(fc.nat(), value).map(([index, replacement]) => {
      const har = JSON.parse(text);
      const places = placesIn(har);
      const [parent, key] = places[index % places.length];
      parent[key] = replacement;
      return JSON.stringify(har);
    });
    const spliced = fc
      .tuple(fc.nat(text.length), fc.nat(20), fc.uint8Array({ maxLength: 4 }))
      .map(([at, cut, bytes]) =>
        Buffer.concat([Buffer.from(text.slice(0, at)), bytes, Buffer.from(text.slice(at + cut))]),
      );
    await fc.assert(fc.asyncProperty(fc.oneof(replaced, replaced, spliced), survives), {
      seed: 429,
      numRuns: Number(process.env.RUNS ?? 250),
    });
  });
});
