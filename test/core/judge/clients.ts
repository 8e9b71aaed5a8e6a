import fc from "fast-check";

/** `PROPERTY_RUNS` multiplies every count, and `PROPERTY_SEED` draws other clients. */
export const runs = (count) => ({
  seed: Number(process.env.PROPERTY_SEED ?? 429),
  numRuns: count * Number(process.env.PROPERTY_RUNS ?? 1),
});

/** A long run prints its figures, which are those of docs/findings.md. */
export const report = (line) => process.env.PROPERTY_RUNS && console.info(line);

export const oneOf = fc.constantFrom;

export const clients = (overrides) =>
  fc.record({
    seed: fc.nat(),
    callers: oneOf(1, 2, 5, 20, 100),
    calls: oneOf(1, 1, 3, 10),
    identical: oneOf(true),
    counts: oneOf(false),
    failureRate: oneOf(0.1, 0.5, 0.5, 1),
    waitMs: oneOf(1000, 2000, 5000),
    startSpreadMs: oneOf(20, 200, 600),
    thinkMs: oneOf(0, 300, 3000),
    retries: oneOf(1, 2, 3, 5),
    busyMs: oneOf(4, 30),
    goesOn: oneOf(false, false, true),
    ...overrides,
  });

export const sample = (shape, count) => fc.sample(clients(shape), { ...runs(count), unbiased: true });

export const STAGGERED = { callers: oneOf(2, 3, 5, 10), staggerMs: fc.integer({ min: 80, max: 900 }) };

export const CORRECT = {
  exact: (asked) => asked,
  "80 ms more": (asked) => asked + 80,
  jittered: (asked, random) => asked + random() * 1000,
  "at least a backoff": (asked, random, attempt) => Math.max(asked, 500 * 2 ** attempt) + random() * 300,
  slow: (asked, random) => asked * 2 + random() * 4000,
};

export const WRONG_ON_A_TIMER = {
  instant: () => 0,
  "fixed 500 ms": () => 500,
  "seconds as ms": (asked) => asked / 1000,
  "100 ms short": (asked) => asked - 100,
  "own backoff": (_asked, _random, attempt) => 500 * 2 ** attempt,
  "first retry only": (asked, _random, attempt) => (attempt === 0 ? 300 : asked),
};

export const WRONG_AT_RANDOM = {
  "own backoff with jitter": (_, random, attempt) => Math.min(400 * 2 ** attempt, 2000) + random() * 150,
  "own full jitter": (_, random, attempt) => random() * 500 * 2 ** attempt,
};
