import { expect, test } from "vitest";
import { settle, tallyPlaywright, tallyVitest } from "../../scripts/tally.js";

test.each([
  ["a skip stays a skip", { skipped: 2, succeeded: true, ci: false }, { failed: 0, skipped: 2 }],
  ["a skip fails in CI", { skipped: 2, succeeded: true, ci: true }, { failed: 2, skipped: 0 }],
  [
    "a runner that fails with no failed test",
    { skipped: 0, succeeded: false, ci: false },
    { failed: 1, skipped: 0 },
  ],
])("%s", (_title, { skipped, ...run }, expected) => {
  expect(settle({ passed: 5, failed: 0, skipped }, run)).toEqual({ passed: 5, ...expected });
});

test("a test file that cannot load counts as one failure", () => {
  const report = {
    numPassedTests: 3,
    numFailedTests: 1,
    numPendingTests: 1,
    numTodoTests: 1,
    testResults: [
      { status: "failed", assertionResults: [{ status: "failed" }] },
      { status: "failed", assertionResults: [] },
    ],
  };
  expect(tallyVitest(report)).toEqual({ passed: 3, failed: 2, skipped: 2 });
});

test("a flaky window test counts as failed", () => {
  const stats = { expected: 4, unexpected: 0, flaky: 1, skipped: 0 };
  expect(tallyPlaywright({ stats })).toEqual({ passed: 4, failed: 1, skipped: 0 });
});
