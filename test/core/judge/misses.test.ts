import { describe, expect, test } from "vitest";
import { oneOf, report, sample, STAGGERED, WRONG_AT_RANDOM, WRONG_ON_A_TIMER } from "./clients";
import { simulate } from "./simulation";

/** The runs in which the client did retry early, with what the judge made of them. */
function wrongRuns(shape, count, pause) {
  const results = sample(shape, count).flatMap((client) => {
    const { judge, early } = simulate({ ...client, pause });
    return early > 0 ? [{ client, early, ...judge.counts }] : [];
  });
  expect(results.length).toBeGreaterThan(0);
  return results;
}

describe.each(Object.entries({ ...WRONG_ON_A_TIMER, ...WRONG_AT_RANDOM }))(
  "a client that waits %s",
  (_, pause) => {
    test("has every early retry of a call with an attempt counter caught", () => {
      const results = wrongRuns(
        { identical: oneOf(false), counts: oneOf(true), goesOn: oneOf(false) },
        100,
        pause,
      );
      expect(results.filter(({ violation, early }) => violation !== early)).toEqual([]);
    });

    test("is always caught among identical calls with an attempt counter", () => {
      const results = wrongRuns({ counts: oneOf(true), goesOn: oneOf(false) }, 40, pause);
      expect(results.filter(({ violation }) => violation === 0)).toEqual([]);
    });
  },
);

describe.each(Object.entries(WRONG_ON_A_TIMER))("without a counter, a client that waits %s", (_, pause) => {
  test("has every early retry of a distinct request caught", () => {
    const results = wrongRuns(
      { identical: oneOf(false), callers: oneOf(1, 2, 5, 20), retries: oneOf(1, 2, 5, 8) },
      12,
      pause,
    );
    expect(results.filter(({ violation, early }) => violation !== early)).toEqual([]);
  });
});

// A correct client with more callers can send the very traffic of some of these runs, and is not accused for it.
describe.each([
  ["on a timer", WRONG_ON_A_TIMER, { some: 0.95, many: 0.75 }],
  ["at random", WRONG_AT_RANDOM, { some: 0.6, many: 0.2 }],
])("without a counter, a client that retries early %s", (manner, pauses, least) => {
  test.each([
    ["distinct requests", { identical: oneOf(false), callers: oneOf(1, 2, 5) }, 15, least.some],
    ["one request, again and again", { callers: oneOf(1) }, 30, least.some],
    ["identical requests from a few callers", { callers: oneOf(2, 3, 5) }, 15, least.some],
    ["identical requests from callers that start one by one", STAGGERED, 10, least.some],
    ["identical requests from many callers", { callers: oneOf(20, 100) }, 4, least.many],
  ])("gets a violation, or else a warning, for %s", (name, shape, count, leastCaught) => {
    const results = Object.values(pauses).flatMap((pause) => wrongRuns(shape, count, pause));
    const caught = results.filter(({ violation }) => violation > 0).length;
    const silent = results.filter(({ violation, warning }) => violation + warning === 0).length;
    report(`wrong ${manner}, ${name}: ${results.length} runs, ${caught} caught, ${silent} silent`);
    expect(caught / results.length).toBeGreaterThan(leastCaught);
    expect(silent).toBeLessThanOrEqual(Math.ceil(results.length / 100));
  });
});
