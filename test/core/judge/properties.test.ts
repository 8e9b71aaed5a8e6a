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
  fc.assert(fc.property(clients({ callers: fc.constant(1), retries: fc.constant(8) }), allCaught), RUNS);
});

// Left out: parallel callers of one request, without a counter, of which some succeed. Their early retries can be
// the very traffic of a correct client with more callers, and the judge then does not accuse.
const identifiable = fc.oneof(
  clients({ identical: fc.constant(true), callers: fc.constant(1) }),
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

// The figures in docs/findings.md.
test.each([
  ["instant", 0.95],
  ["fixed 500 ms", 0.85],
  ["100 ms short", 0.5],
])(
  "of parallel identical callers without a counter, %s retries are caught in more than %f of runs",
  (policy, share) => {
    const hardest = clients({
      identical: fc.constant(true),
      counts: fc.constant(false),
      callers: fc.constantFrom(2, 5, 20, 100),
    });
    const runs = fc
      .sample(hardest, { seed: 5, numRuns: 1000, unbiased: true })
      .map((client) => simulate({ ...client, pause: WRONG[policy] }))
      .filter(({ early }) => early > 0);
    expect(runs.filter(({ judge }) => judge.counts.violation > 0).length / runs.length).toBeGreaterThan(
      share,
    );
  },
);
