import { describe, expect, test } from "vitest";
import { Judge } from "../../../electron/core/judge/judge";
import { asks, story } from "./dialogue";

/** Identical requests with nothing to tell them apart: `[at, seconds]` is a throttle, and `[at]` a success. */
function traffic(...steps) {
  const dialogue = story();
  for (const [at, seconds] of steps) {
    if (seconds) dialogue.throttled(at, asks(seconds));
    else dialogue.send(at);
  }
  return dialogue;
}

const rulesOf = (...steps) =>
  traffic(...steps)
    .rules()
    .filter((rule) => rule !== "no-jitter");

const PUNCTUAL = [[0, 1], [310, 1], [620, 1], [930, 1], [1003], [1312], [1622], [1933]];

describe("identical calls that never overlap", () => {
  test("are patient callers, which ignore each other's waits, when each comes back at its own deadline", () => {
    const judge = traffic(...PUNCTUAL).judge();
    expect(judge.findings().filter(({ severity }) => severity !== "note")).toMatchObject([
      { rule: "ignored-cooldown", exchange: 1, throttledExchange: 0 },
    ]);
    const attempts = Array.from({ length: 8 }, (_, id) => judge.attempt(id)).sort(
      (a, b) => a.exchange - b.exchange,
    );
    expect(attempts.map(({ retry }) => retry && judge.attempt(retry.of).exchange)).toEqual([
      ...Array(4),
      0,
      1,
      2,
      3,
    ]);
  });

  test("are patient callers when each comes back with jitter", () => {
    expect(rulesOf([0, 2], [300, 2], [600, 2], [2450], [2700], [3300])).toEqual(["ignored-cooldown"]);
  });

  test("are one hasty caller when only one comes back", () => {
    expect(rulesOf([0, 1], [310, 1], [620, 1], [930, 1], [1240])).toEqual(Array(4).fill("early-retry"));
  });

  test("are one hasty caller when every throttle is followed at one delay, though two patient ones could have sent them", () => {
    const steps = [0, 1, 2, 3, 4, 5].map((retry) => [retry * 512, 1]);
    expect(rulesOf(...steps)).toEqual(Array(5).fill("early-retry"));
  });

  test("are one hasty poller when its earlier polls show its pace", () => {
    const polls = [0, 1, 2, 3].map((poll) => [poll * 1012 - 4058]);
    expect(rulesOf(...polls, [0, 1], [3], [1015], [2027], [3039])).toEqual(["early-retry"]);
  });

  test("are one caller that was early once, when its later waits explain the rest", () => {
    expect(rulesOf([0, 1], [15, 1], [1305, 1], [2596])).toEqual(["early-retry"]);
    expect(rulesOf([0, 2], [410, 2], [2620], [2640], [2660])).toEqual(["early-retry"]);
  });

  test("are one caller that was early on a later retry, when nobody comes back for that throttle", () => {
    expect(rulesOf([0, 1], [1012, 1], [2024, 1], [2336, 1], [3340])).toEqual(["early-retry"]);
  });

  test("are one hasty caller when its early retry gets through, and only a late call could be the return", () => {
    expect(rulesOf([0, 2], [450], [5000, 1], [6050])).toEqual(["early-retry"]);
  });

  test("are someone at a terminal, when they come at odd moments and only slow callers would explain them", () => {
    expect(rulesOf([0, 5], [1300, 4], [3100, 2], [6900], [9400], [14_000])).toEqual([
      "early-retry",
      "early-retry",
    ]);
  });

  test("get a warning when one caller's random backoff and two patient callers are as likely", () => {
    const findings = traffic([0, 1], [430, 1], [1480, 1], [2300, 1]).findings();
    expect(findings).toMatchObject([
      { rule: "possible-early-retry", severity: "warning", exchange: 1, throttledExchange: 0 },
    ]);
  });
});

test("an accusation shows at once, and is withdrawn when the callers come back, before the capture stops", () => {
  const judge = new Judge({ toleranceMs: 25, maxRetries: 10 });
  const violationsAfter = (events) => {
    for (const event of events) judge.apply(event);
    return judge.counts.violation;
  };
  const events = traffic(...PUNCTUAL).events.toSorted((a, b) => a.at - b.at);
  expect(violationsAfter(events.filter(({ at }) => at < 1000))).toBe(3);
  expect(violationsAfter([...events.filter(({ at }) => at >= 1000), { type: "tick", at: 3000 }])).toBe(0);
});

test("an accusation stands when the capture stops before anyone could come back", () => {
  expect(traffic([0, 5], [300, 5]).rules({ appEnded: false })).toEqual(["early-retry"]);
});

test("a burst that never retries is not accused for one latecomer", () => {
  const dialogue = story();
  for (let caller = 0; caller < 12; caller++) dialogue.throttled(caller / 2, asks(2));
  expect(dialogue.throttled(90, asks(2)).judge().counts.violation).toBe(0);
});

test("one hasty caller among patient ones is caught, because there is one throttle more than there are returns", () => {
  const dialogue = story();
  for (let caller = 0; caller < 10; caller++) dialogue.throttled(caller / 2, asks(2));
  for (let caller = 1; caller < 10; caller++) dialogue.send(2003 + caller / 2);
  expect(dialogue.throttled(210, asks(2)).send(2215).judge().counts.violation).toBe(1);
});

test("a short pause that was chance does not hide a later storm of the same request", () => {
  const dialogue = story().throttled(0, {}).send(20);
  for (const at of [5000, 5015, 5030, 5045]) dialogue.throttled(at, {});
  expect(dialogue.rules()).toEqual(["retry-storm"]);
});
