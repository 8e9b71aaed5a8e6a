import path from "node:path";
import { test } from "vitest";
import { audit, TEST_URL } from "../../support/audit";

const FAULTY = path.join(import.meta.dirname, "clients/faulty.mjs");

const CASES = [
  { client: "date-unparsed", outcomes: { seconds: "pass", "http-date": "fail: date-not-parsed" } },
  { client: "seconds-as-ms", outcomes: { seconds: "fail: seconds-as-ms" } },
  {
    client: "fixed-delay",
    outcomes: { seconds: "fail: header-ignored", "http-date": "fail: header-ignored" },
  },
  { client: "falls-short", outcomes: { seconds: "fail: wait-shortened" } },
  { client: "no-delay", outcomes: { seconds: "fail: header-ignored", "no-header": "fail: retry-storm" } },
  { client: "long-wait-capped", outcomes: { seconds: "pass", "long-wait": "fail: wait-capped" } },
  { client: "capped-at-30-s", outcomes: { "long-wait": "fail: wait-capped" } },
  { client: "long-wait-dropped", outcomes: { "long-wait": "fail: long-wait-dropped" } },
  { client: "timer-overflow", outcomes: { "huge-wait": "fail: timer-overflow" } },
  {
    client: "malformed-no-delay",
    outcomes: { "no-header": "pass", "junk-header": "fail: malformed-no-delay" },
  },
  { client: "only-429", outcomes: { unavailable: "fail: header-ignored" } },
  { client: "quota-retried", outcomes: { quota: "warn: futile-retry" } },
  { client: "unbounded", outcomes: { endless: "warn: unbounded-retries" } },
  { client: "no-jitter", outcomes: { "no-header": "warn: no-jitter" } },
  { client: "body-lost", outcomes: { seconds: "warn: altered-retry" }, cause: /stream/ },
  { client: "new-idempotency-key", outcomes: { seconds: "warn: altered-retry" }, cause: /key/ },
  { client: "stacked-loops", outcomes: { endless: "fail: stacked-retries" } },
  { client: "stacked-on-sdk", preset: "openai", outcomes: { endless: "fail: stacked-retries" } },
  {
    client: "batch-items-lost",
    preset: "microsoft-graph",
    outcomes: { seconds: "warn: dropped-batch-item" },
  },
  { client: "in-a-browser", outcomes: { seconds: "pass", "hidden-header": "warn: hidden-by-cors" } },
  { client: "polls-on", outcomes: { seconds: "pass", "huge-wait": "warn: next-call" } },
  { client: "polls-and-caps", outcomes: { "long-wait": "fail: wait-capped" } },
  { client: "never-retries", outcomes: { seconds: "warn: gave-up", "long-wait": "pass", endless: "pass" } },
];

test.concurrent.for(CASES)(
  "names the fault of $client",
  async ({ client, preset, outcomes, cause }, { expect }) => {
    const audited = await audit([process.execPath, FAULTY, client], Object.keys(outcomes), { preset });
    expect(audited.outcomes).toEqual(outcomes);
    if (cause) expect(audited.results[0].cause).toMatch(cause);
  },
);

test.concurrent("tries a hidden header unasked, but only on browser code", async ({ expect }) => {
  const scenariosFor = async (headers) => {
    const code = `fetch("${TEST_URL}", { headers: ${JSON.stringify(headers)}, signal: AbortSignal.timeout(3000) })`;
    return Object.keys((await audit([process.execPath, "-e", code])).outcomes);
  };
  expect(await scenariosFor({ origin: "https://app.example.test" })).toContain("hidden-header");
  expect(await scenariosFor({})).not.toContain("hidden-header");
});
