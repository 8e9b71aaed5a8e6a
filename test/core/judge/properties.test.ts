import fc from "fast-check";
import { expect, test } from "vitest";
import { simulate } from "./simulation";

const RUNS = { seed: 429, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };

const clients = (overrides) =>
  fc.record({
    seed: fc.nat(),
    callers: fc.constantFrom(1, 2, 5, 20, 100),
    calls: fc.constantFrom(1, 1, 3, 10),
    identical: fc.boolean(),
    counts: fc.boolean(),
    failureRate: fc.constantFrom(0.1, 0.5, 1),
    waitMs: fc.constantFrom(1000, 2000, 5000),
    startSpreadMs: fc.constantFrom(20, 200, 600),
    thinkMs: fc.constantFrom(0, 300, 3000),
    retries: fc.constantFrom(1, 2, 5),
    ...overrides,
  });

const CORRECT = {
  exact: (asked) => asked,
  jittered: (asked, random) => asked + random() * 1000,
  slow: (asked, random) => asked * 2 + random() * 4000,
};

const WRONG = {
  instant: () => 0,
  "fixed 500 ms": () => 500,
  "seconds as ms": (asked) => asked / 1000,
  "100 ms short": (asked) => asked - 100,
};

test.each(Object.entries(CORRECT))("%s waits never give a violation", (_, pause) => {
  const neverAccused = (client) => simulate({ ...client, pause }).judge.counts.violation === 0;
  fc.assert(fc.property(clients(), neverAccused), RUNS);
});

test.each(Object.entries(WRONG))("every %s retry of a distinct request is a violation", (_, pause) => {
  const allCaught = (client) => {
    const { judge, early } = simulate({ ...client, pause });
    expect(judge.counts.violation).toBe(early);
  };
  fc.assert(
    fc.property(clients({ identical: fc.constant(false), retries: fc.constantFrom(1, 2, 5, 8) }), allCaught),
    RUNS,
  );
});

test("every early retry of a client with an exponential backoff of its own is a violation", () => {
  const pause = (_, random, attempt) => Math.min(400 * 2 ** attempt, 2000) + random() * 150;
  const allCaught = (client) => {
    const { judge, early } = simulate({ ...client, pause });
    expect(judge.counts.violation).toBe(early);
  };
  fc.assert(
    fc.property(
      clients({ callers: fc.constant(1), identical: fc.constant(false), retries: fc.constant(8) }),
      allCaught,
    ),
    RUNS,
  );
});

// Left out, and counted below: callers without a counter that send one request again after a success. Their early
// retries can be the very traffic of a correct client with more callers, and the judge then does not accuse.
const identifiable = fc.oneof(
  clients({ identical: fc.constant(true), callers: fc.constant(1), calls: fc.constant(1) }),
  clients({ identical: fc.constant(true), callers: fc.constant(1), thinkMs: fc.constant(0) }),
  clients({ identical: fc.constant(true), counts: fc.constant(true) }),
  clients({ identical: fc.constant(true), failureRate: fc.constant(1), waitMs: fc.constantFrom(2000, 5000) }),
);

test.each(Object.entries(WRONG))("%s retries among identical calls give a violation", (_, pause) => {
  const caught = (client) => {
    const { judge, early } = simulate({ ...client, pause });
    expect(judge.counts.violation > 0).toBe(early > 0);
  };
  fc.assert(fc.property(identifiable, caught), RUNS);
});

test("instant retries in a burst of identical calls give a violation, however many calls succeed", () => {
  const caught = (client) => {
    const { judge, early } = simulate({ ...client, pause: WRONG.instant });
    expect(judge.counts.violation > 0).toBe(early > 0);
  };
  fc.assert(fc.property(clients({ identical: fc.constant(true), calls: fc.constant(1) }), caught), RUNS);
});

test.each([
  [
    "exact",
    {
      seed: 470948518,
      callers: 100,
      calls: 3,
      failureRate: 0.1,
      waitMs: 2000,
      startSpreadMs: 200,
      thinkMs: 3000,
      retries: 1,
    },
  ],
  [
    "exact",
    {
      seed: 5815,
      callers: 100,
      calls: 3,
      failureRate: 0.1,
      waitMs: 1000,
      startSpreadMs: 600,
      thinkMs: 3000,
      retries: 5,
    },
  ],
  [
    "slow",
    {
      seed: 734335107,
      callers: 2,
      calls: 3,
      failureRate: 0.5,
      waitMs: 1000,
      startSpreadMs: 20,
      thinkMs: 0,
      retries: 1,
    },
  ],
])(
  "looping callers with %s waits, whose timing looks hasty by chance, give no violation (%#)",
  (policy, client) => {
    expect(simulate({ ...client, identical: true, pause: CORRECT[policy] }).judge.counts.violation).toBe(0);
  },
);

/** Of identical calls without a counter: the share of runs that get a violation. These figures are in docs/findings.md. */
function shareAccused(pause, overrides, { earlyOnly }) {
  const shape = clients({ identical: fc.constant(true), counts: fc.constant(false), ...overrides });
  const runs = fc
    .sample(shape, { seed: 5, numRuns: 1000, unbiased: true })
    .map((client) => simulate({ ...client, pause }))
    .filter(({ early }) => !earlyOnly || early > 0);
  return runs.filter(({ judge }) => judge.counts.violation > 0).length / runs.length;
}

test.each([
  ["instant", [1], 0.99],
  ["fixed 500 ms", [1], 0.99],
  ["100 ms short", [1], 0.98],
  ["instant", [2, 5, 20, 100], 0.95],
  ["fixed 500 ms", [2, 5, 20, 100], 0.8],
  ["100 ms short", [2, 5, 20, 100], 0.5],
])("%s retries of %j identical callers are caught in more than %f of runs", (policy, callers, share) => {
  expect(
    shareAccused(WRONG[policy], { callers: fc.constantFrom(...callers) }, { earlyOnly: true }),
  ).toBeGreaterThan(share);
});

test.each([
  ["exact", 0.02],
  ["jittered", 0.25],
])(
  "identical callers that start one after another, with %s waits, are accused in under %f of runs",
  (policy, share) => {
    const staggered = {
      callers: fc.constantFrom(2, 3, 5, 10),
      staggerMs: fc.constantFrom(100, 200, 300, 400, 800),
    };
    expect(shareAccused(CORRECT[policy], staggered, { earlyOnly: false })).toBeLessThan(share);
  },
);
