export const NOTHING = { passed: 0, failed: 0, skipped: 0 };

export function sum(tallies) {
  const total = (key) => tallies.reduce((count, tally) => count + tally[key], 0);
  return { passed: total("passed"), failed: total("failed"), skipped: total("skipped") };
}

export function formatTally({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

/** A file that fails to load or in a hook has no failed test, and counts as one. */
export function tallyVitest(report) {
  const brokenFiles = report.testResults.filter(
    (file) => file.status === "failed" && !file.assertionResults.some((test) => test.status === "failed"),
  );
  return {
    passed: report.numPassedTests,
    failed: report.numFailedTests + brokenFiles.length,
    skipped: report.numPendingTests + report.numTodoTests,
  };
}

export function tallyPlaywright({ stats }) {
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped };
}

/** A runner that failed has failed something, whatever its report says. In CI, so has one that skipped. */
export function settle(tally, { succeeded, ci }) {
  const failed = Math.max(tally.failed + (ci ? tally.skipped : 0), succeeded ? 0 : 1);
  return { passed: tally.passed, failed, skipped: ci ? 0 : tally.skipped };
}
