import { mean } from "d3-array";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clients, CORRECT, oneOf, report, runs, sample, STAGGERED } from "./clients";
import { simulate } from "./simulation";

const isAccused = (client) => simulate(client).judge.counts.violation > 0;

describe.each(Object.entries(CORRECT))("a client that waits %s", (_, pause) => {
  test.each([
    ["distinct requests", { identical: oneOf(false), counts: fc.boolean() }, 60],
    ["identical requests with a counter", { counts: oneOf(true) }, 60],
    [
      "one call with a counter from each of callers that start one by one",
      { counts: oneOf(true), calls: oneOf(1), ...STAGGERED },
      100,
    ],
    ["one request, again and again", { callers: oneOf(1) }, 60],
    ["identical requests from a few parallel callers", { callers: oneOf(2, 3, 5) }, 20],
    ["identical requests from many parallel callers", { callers: oneOf(20, 100) }, 4],
    ["identical requests from a crowd", { callers: oneOf(300, 1000), calls: oneOf(1, 2) }, 3],
  ])("is never accused for %s", (_name, shape, count) => {
    expect(sample(shape, count).filter((client) => isAccused({ ...client, pause }))).toEqual([]);
  });
});

// A loop that sends the request again as soon as its SDK has given up looks the same, and is a violation.
test("looping callers with a counter that never overlap are accused only for a request in the last wait of another", () => {
  const causes = sample({ counts: oneOf(true), ...STAGGERED }, 200)
    .flatMap((client) => simulate({ ...client, pause: CORRECT.jittered }).judge.findings())
    .filter(({ severity, causeId }) => severity === "violation" && causeId !== "sent-after-giving-up");
  expect(causes).toEqual([]);
});

// Two such callers can send the very traffic of one hasty caller, so the judge goes by the odds.
test("callers of one request that start one by one, with no counter, are hardly ever accused", () => {
  const shares = Object.entries(CORRECT).map(([name, pause]) => {
    const callers = sample(STAGGERED, 25);
    const accused = callers.filter((client) => isAccused({ ...client, pause })).length;
    report(`correct, one by one, ${name}: ${accused} of ${callers.length} runs accused`);
    return accused / callers.length;
  });

  expect(mean(shares)).toBeLessThan(0.03);
});

const fullJitter = (baseMs) => (_, random, attempt) => random() * baseMs * 2 ** attempt;

describe("without a stated wait", () => {
  const unhinted = { waitMs: oneOf(undefined), failureRate: oneOf(0.5, 1), retries: oneOf(3, 5) };

  test("hundreds of calls with full jitter from 100 ms make no storm, though some draw only short pauses", () => {
    const shape = clients({
      ...unhinted,
      identical: oneOf(false),
      callers: oneOf(100),
      calls: oneOf(10),
      goesOn: oneOf(true),
    });
    fc.assert(
      fc.property(shape, (client) => !isAccused({ ...client, pause: fullJitter(100) })),
      runs(10),
    );
  });

  // Those that start just over one answer's time apart can keep a storm's very rhythm.
  test("identical callers that back off hardly ever make a storm, though they follow each other's throttles at once", () => {
    const pause = (_, random, attempt) => 500 * 2 ** attempt * (1 + random() / 4);
    const shape = { ...unhinted, callers: oneOf(5, 10), staggerMs: fc.integer({ min: 55, max: 160 }) };
    const callers = sample(shape, 30);
    const accused = callers.filter((client) => isAccused({ ...client, pause }));
    expect(accused.length / callers.length).toBeLessThan(0.02);
  });

  test("every call that retries at once makes a storm", () => {
    const shape = clients({ ...unhinted, failureRate: oneOf(1), identical: oneOf(false), calls: oneOf(1) });
    const storms = (client) =>
      simulate({ ...client, pause: () => 0 }).judge.counts.violation === client.callers;
    fc.assert(fc.property(shape, storms), runs(100));
  });
});
