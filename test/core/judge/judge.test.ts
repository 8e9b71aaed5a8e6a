import { describe, expect, test } from "vitest";
import { asks, story } from "./dialogue";

/** Hint-less throttles of one call, with these gaps between each answer and the next try. */
function withGaps(gaps, request = () => ({})) {
  const dialogue = story().throttled(0, {}, request(0));
  let at = 0;
  gaps.forEach((gap, i) => dialogue.throttled((at += gap + 10), {}, request(i + 1)));
  return dialogue;
}

describe("early-retry", () => {
  test("says what was asked, what was waited and by how much it fell short", () => {
    expect(story().throttled(0, asks(5)).send(1200).findings()).toMatchObject([
      {
        rule: "early-retry",
        severity: "violation",
        askedMs: 5000,
        waitedMs: 1200,
        earlyByMs: 3800,
        link: "inferred",
      },
    ]);
  });

  test.each([
    [1974, ["early-retry"]],
    [1975, []],
    [2500, []],
  ])("a retry at %i ms of a 2 s wait gives %j", (at, rules) => {
    expect(story().throttled(0, asks(2)).send(at).rules()).toEqual(rules);
  });

  test.each([
    { method: "POST" },
    { url: "https://api.test/b" },
    { credential: "other" },
    { bodyHash: "other" },
  ])("a request that differs in %j is no retry", (difference) => {
    expect(story().throttled(0, asks(2)).send(100, difference).send(2000).rules()).toEqual([
      "ignored-cooldown",
    ]);
  });

  test("a counter confirms the link, and a counter of 0 clears nobody", () => {
    const linkWith = (counter) =>
      story().throttled(0, asks(2), { counter: 0 }).send(100, { counter }).findings()[0].link;
    expect([linkWith(1), linkWith(0)]).toEqual(["confirmed", "inferred"]);
  });

  test("a request on a connection that was still being set up is in flight", () => {
    expect(story().throttled(0, asks(2)).send(80, { since: -5 }).send(2000).rules()).toEqual([]);
    expect(story().throttled(0, asks(2)).send(80, { since: 5 }).rules()).toEqual(["early-retry"]);
  });

  test("a poller is not cleared by its own later polls", () => {
    const dialogue = story().throttled(0, asks(3)).throttled(1000, asks(2)).throttled(2000, asks(1));
    for (const at of [3000, 4000, 5000]) dialogue.send(at);
    expect(dialogue.rules()).toEqual(["early-retry", "early-retry"]);
  });

  test.each([
    ["their counters", [{ counter: 0 }, { counter: 0 }, { counter: 1 }, { counter: 1 }]],
    ["their ids", [{ callId: "a" }, { callId: "b" }, { callId: "a" }, { callId: "b" }]],
  ])("two staggered callers that both wait are told apart by %s", (_, [a, b, retryA, retryB]) => {
    const judge = story()
      .throttled(0, asks(2), a)
      .throttled(300, asks(2), b)
      .send(2000, retryA)
      .send(2300, retryB)
      .judge();
    expect(judge.findings()).toEqual([]);
    expect([0, 1, 2, 3].map((id) => judge.attempt(id).number)).toEqual([1, 1, 2, 2]);
  });

  test("an idle caller's request is blamed once the throttled caller turns out never to return", () => {
    const parallel = () => story().throttled(0, asks(2)).send(-8).send(20);
    expect(parallel().send(2000).rules()).toEqual([]);
    expect(parallel().rules()).toEqual(["early-retry"]);
  });

  test("an SDK's retry after a 500 is not charged to another call's wait", () => {
    const dialogue = story()
      .throttled(0, asks(2), { counter: 0 })
      .send(-8, { counter: 0, response: { status: 500 } });
    expect(dialogue.send(500, { counter: 1 }).send(2000, { counter: 1 }).rules()).toEqual([]);
  });

  test("after a redirect, the retry is the request for Location", () => {
    const retryAs = { method: "GET", url: "https://api.test/moved" };
    expect(story().throttled(0, asks(2, { retryAs })).send(50, retryAs).rules()).toEqual(["early-retry"]);
    expect(story().throttled(0, asks(2, { retryAs })).send(2000, retryAs).rules()).toEqual([]);
  });

  test.each([
    ["header-ignored", asks(5), 1000],
    ["date-not-parsed", asks(5, { absolute: true }), 2],
    ["rounded-down", asks(2.4, { absolute: true }), 2003],
    ["seconds-as-ms", asks(65), 68],
    ["wait-capped", asks(65), 30_004],
    ["long-wait-dropped", asks(65), 450],
    ["timer-overflow", asks(3_000_000), 3],
    ["hidden-by-cors", asks(5, { hidden: true }), 500],
    ["redirect-followed", asks(5, { retryAs: { method: "GET", url: "https://api.test/a" } }), 50],
  ])("names the cause %s", (causeId, throttle, at) => {
    expect(story().throttled(0, throttle).send(at).findings()).toMatchObject([{ causeId }]);
  });
});

describe("without a hint", () => {
  test.each([
    [[5, 5], []],
    [[82, 9, 6], ["retry-storm"]],
    [[82, 30, 6], []],
    [[5, 5, 5], ["retry-storm"]],
    [[5, 5, 5, 5, 5, 5], ["retry-storm"]],
    [[90, 60, 110, 70, 100], ["retry-storm"]],
    [[5, 900, 20, 3000], []],
    [[1000, 1003, 1001], ["no-backoff"]],
    [[500, 1000, 2000, 4000, 8000, 8000, 8000, 8000], []],
  ])("gaps of %j ms give %j", (gaps, rules) => {
    expect(withGaps(gaps).rules()).toEqual(rules);
  });

  test("the eleventh retry is one too many", () => {
    const growing = (length) => Array.from({ length }, (_, i) => 300 * (i + 1));
    expect(withGaps(growing(10)).rules()).toEqual([]);
    expect(withGaps(growing(14)).rules()).toEqual(["unbounded-retries"]);
  });

  test("another call's short pause and then a long one show a run of short ones to be jitter, once", () => {
    const rulesWith = (...calls) => {
      const dialogue = story();
      calls.forEach((gaps, call) => {
        let at = 0;
        for (const gap of [-10, ...gaps]) dialogue.throttled((at += gap + 10), {}, { bodyHash: `${call}` });
      });
      return dialogue.rules().filter((rule) => rule === "retry-storm");
    };
    const [short, jittered] = [
      [33, 2, 8],
      [70, 190, 350],
    ];
    expect(rulesWith(short, [500, 1000, 2000])).toEqual(["retry-storm"]);
    expect(rulesWith(short, jittered)).toEqual([]);
    expect(rulesWith(short, short, jittered)).toEqual(["retry-storm"]);
    expect(rulesWith([5, 5, 5, 5, 5], jittered)).toEqual(["retry-storm"]);
  });

  test("a counter that restarts shows two layers of retries", () => {
    expect(withGaps([500, 1000, 2000, 500], (i) => ({ counter: i % 3 })).rules()).toEqual([
      "stacked-retries",
    ]);
  });

  test("a wait of zero allows instant retries", () => {
    const dialogue = story();
    for (const at of [0, 15, 30, 45]) dialogue.throttled(at, asks(0));
    expect(dialogue.send(50).rules()).toEqual([]);
  });
});

describe("warnings and notes", () => {
  const permanent = { kind: "permanent", reason: "the quota is spent" };

  test("retrying a permanent error is futile, once per call; leaving it is right", () => {
    expect(
      story().throttled(0, permanent).throttled(500, permanent).throttled(1500, permanent).rules(),
    ).toEqual(["futile-retry"]);
    expect(story().throttled(0, permanent).rules()).toEqual([]);
  });

  test("a cooldown is ignored once per wait, and only within its scope", () => {
    const others = (scope) =>
      story()
        .throttled(0, asks(2))
        .send(100, { url: "https://api.test/b", scope })
        .send(200, { url: "https://api.test/c", scope })
        .send(2000);
    expect(others("s").rules()).toEqual(["ignored-cooldown"]);
    expect(others("another").rules()).toEqual([]);
  });

  test("a spent budget holds until its reset", () => {
    const spent = () =>
      story().send(0, { response: { budgets: [{ name: "core", remaining: 0, blockedMs: 3000 }] } });
    expect(spent().send(100).rules()).toEqual(["ignored-budget"]);
    expect(spent().send(3010).rules()).toEqual([]);
  });

  test("a retry that lost its body or changed its idempotency key is altered", () => {
    const first = { method: "PUT", bodyHash: "x", idempotencyKey: "k", callId: "k" };
    const retriedAs = (change) =>
      story()
        .throttled(0, asks(1), first)
        .send(1000, { ...first, ...change })
        .findings();
    expect(retriedAs({})).toEqual([]);
    expect(retriedAs({ bodyHash: undefined })).toMatchObject([{ rule: "altered-retry", title: /body/ }]);
    expect(retriedAs({ idempotencyKey: "l", callId: "l" })).toMatchObject([
      { rule: "altered-retry", title: /key/ },
    ]);
  });

  test("a throttled batch item must come again, in a batch or alone, and not too soon", () => {
    const item = { method: "GET", url: "https://api.test/users" };
    const batch = () =>
      story().send(-10, {
        url: "https://api.test/$batch",
        items: [
          { ...item, item: "1" },
          { method: "GET", url: "https://api.test/me", item: "2" },
        ],
        response: { throttles: [{ kind: "retryable", item: "1", itemStatus: 429, ...asks(2) }] },
      });
    const again = { url: "https://api.test/$batch", bodyHash: "smaller", items: [{ ...item, item: "9" }] };
    expect(batch().rules()).toEqual(["dropped-batch-item"]);
    expect(batch().send(2000, again).rules()).toEqual([]);
    expect(batch().send(2000, item).rules()).toEqual([]);
    expect(batch().send(100, again).rules()).toEqual(["early-retry"]);
  });

  test("retries in lockstep get one note, and jittered ones none", () => {
    const retriedAfter = (jitter) => {
      const dialogue = story();
      for (let i = 0; i < 6; i++)
        dialogue.throttled(0, asks(1), { bodyHash: `${i}` }).send(1000 + i * jitter, { bodyHash: `${i}` });
      return dialogue.rules();
    };
    expect([retriedAfter(1), retriedAfter(90)]).toEqual([["no-jitter"], []]);
  });

  test("a wait far beyond what was asked is noted", () => {
    expect(story().throttled(0, asks(1)).send(20_000).rules()).toEqual(["overslept"]);
  });
});

describe("how a call ends", () => {
  const outcomeOf = (judge) => judge.attempt(judge.attemptCount - 1).outcome;

  test("still waiting when the capture stops, but given up when the app has ended or time has passed", () => {
    const throttled = () => story().throttled(0, asks(2));
    expect(outcomeOf(throttled().judge({ appEnded: false }))).toBe("waiting");
    expect(throttled().rules()).toEqual(["gave-up"]);
    expect(throttled().rules({ appEnded: false, at: 60_000 })).toEqual(["gave-up"]);
  });

  test("succeeded, or failed on an error that is no throttle", () => {
    expect(outcomeOf(story().throttled(0, asks(2)).send(2000).judge())).toBe("succeeded");
    expect(
      outcomeOf(
        story()
          .throttled(0, asks(2))
          .send(2000, { response: { status: 502, source: "proxy" } })
          .judge(),
      ),
    ).toBe("failed");
  });
});

test("a hasty retry that had to connect is caught, though a later one overtook it on its caller's connection", () => {
  const findings = story()
    .throttled(0, asks(10), { connection: 0 })
    .throttled(200, asks(10), { connection: 1, since: -20 })
    .send(210, { connection: 0, answeredAt: 400 })
    .send(300, { connection: 2, since: 5 })
    .findings();
  expect(findings.map(({ rule }) => rule)).toEqual(["early-retry", "early-retry"]);
});

test("one hasty call that changes connections stays one call", () => {
  const dialogue = story();
  for (const [at, seconds, connection] of [
    [0, 2, 2],
    [520, 2, 2],
    [1490, 1, 1],
    [3260, 2, 1],
    [5430, 2, 2],
    [7500, 2, 1],
  ])
    dialogue.throttled(at, asks(seconds), { connection });
  expect(dialogue.send(9700, { connection: 2 }).rules()).toEqual(["early-retry", "early-retry"]);
});

test("chunks of one download are different requests", () => {
  const chunks = story().throttled(0, asks(2), { range: "bytes=0-9" }).send(300, { range: "bytes=10-19" });
  expect(chunks.rules()).toEqual(["gave-up", "ignored-cooldown"]);
});

test("a worker that had its own success beside a throttle is not expected to have read it at once", () => {
  const nextAt = (at) =>
    story()
      .throttled(0, asks(2))
      .send(-9, { url: "https://api.test/b" })
      .send(at, { url: "https://api.test/c" })
      .send(2000)
      .rules();
  expect([nextAt(5), nextAt(300)]).toEqual([[], ["ignored-cooldown"]]);
});

test("a request sent right after the SDK gave up is named as that", () => {
  const gaveUp = story().throttled(0, asks(1), { counter: 0 }).throttled(1020, asks(1), { counter: 1 });
  expect(gaveUp.send(1030, { counter: 0 }).findings()[0].causeId).toBe("sent-after-giving-up");
});
