import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { audit, TEST_URL } from "../../support/audit";
import { has } from "../../support/requirements";

const DOCS = path.join(import.meta.dirname, "../../../docs");
const MODELS = "https://api.openai.com/v1/models";
const SLOW = { timeout: 180_000 };

const notPassed = ({ outcomes }) =>
  Object.fromEntries(Object.entries(outcomes).filter(([, outcome]) => outcome !== "pass"));

for (const [program, example] of [
  ["node", "retry.mjs"],
  ["python3", "retry.py"],
]) {
  const file = path.join(DOCS, "examples", example);

  test(`the manual shows ${example} as it is`, () => {
    expect(readFileSync(path.join(DOCS, "handling-429.md"), "utf8")).toContain(readFileSync(file, "utf8"));
  });

  test
    .skipIf(!has(program))
    .concurrent(`the manual's ${example} passes every scenario`, SLOW, async ({ expect }) => {
      const audited = await audit([program, file, MODELS], [], { preset: "openai" });
      expect(Object.keys(audited.outcomes)).toEqual(
        expect.arrayContaining(["seconds", "quota", "overloaded"]),
      );
      expect(notPassed(audited)).toEqual({});
      expect(audited.results.find(({ id }) => id === "long-wait").note).toMatch(/--thorough/);
    });
}

test.skipIf(!has("curl")).concurrent("curl --retry fails no scenario", SLOW, async ({ expect }) => {
  const audited = await audit(["curl", "-sS", "--fail", "--retry", "3", TEST_URL], [], {
    timeoutSeconds: 10,
  });
  // Some versions sleep for ever on a date that has passed.
  const { "past-date": pastDate = "pass", ...others } = notPassed(audited);
  expect(["pass", "warn: hung"]).toContain(pastDate);
  expect(others).toEqual({
    quota: "warn: futile-retry",
    "ietf-ratelimit": "warn: header-ignored",
    hang: "inconclusive",
  });
});

test.concurrent("the openai SDK shows its known faults and no others", SLOW, async ({ expect }) => {
  const audited = await audit(
    [process.execPath, path.join(import.meta.dirname, "clients/openai-sdk.mjs")],
    [],
    { preset: "openai" },
  );
  expect(notPassed(audited)).toEqual({
    "junk-header": "fail: malformed-no-delay",
    "huge-wait": "fail: timer-overflow",
    quota: "warn: futile-retry",
    "request-too-large": "warn: futile-retry",
    "insufficient-quota": "warn: futile-retry",
    "credit-balance-exhausted": "warn: futile-retry",
  });
});
