import { formatCount, formatDuration, plural } from "../format";
import type { Report, ReportCall, ReportScenario } from "./schema";

/* Sentences that several formats share. */

export const VERDICT_LABELS = { pass: "Pass", warn: "Warn", fail: "Fail", inconclusive: "Inconclusive" };

export const OUTCOME_LABELS: Record<ReportCall["outcome"], string> = {
  pending: "no answer yet",
  succeeded: "succeeded",
  failed: "failed",
  waiting: "still waiting",
  "gave-up": "gave up",
};

const NOTICE_TEXTS: Record<string, string> = {
  unwatched: "was not inspected, because no preset watches it",
  "certificate-rejected": "was not inspected, because the client rejected Retryscope's certificate",
  "malformed-request": "got a request that could not be read",
  unreachable: "could not be reached",
};

export function describeNotice({ kind, host, count, detail }: Report["notices"][number]): string {
  return `${host} ${NOTICE_TEXTS[kind] ?? kind} (${plural(count, "time")})${detail ? `: ${detail}` : ""}`;
}

export function scenarioCounts(scenarios: readonly Pick<ReportScenario, "verdict">[]): string {
  const labels = { fail: "failed", warn: "warned", inconclusive: "inconclusive", pass: "passed" };
  return Object.entries(labels)
    .map(([verdict, label]) => ({ label, count: scenarios.filter((s) => s.verdict === verdict).length }))
    .filter(({ count }) => count > 0)
    .map(({ label, count }) => `${count} ${label}`)
    .join(", ");
}

/** What follows the verdict. */
export function headline(report: Pick<Report, "verdict" | "summary" | "scenarios">): string {
  const { verdict, summary, scenarios } = report;
  if (verdict === "inconclusive") return summary.inconclusiveReason ?? "Nothing was tested.";
  if (scenarios) return `${plural(scenarios.length, "scenario")}: ${scenarioCounts(scenarios)}.`;
  const warnings = summary.warnings > 0 ? ` and ${plural(summary.warnings, "warning")}` : "";
  const violations = summary.violations > 0 ? plural(summary.violations, "violation") : "No violations";
  return `${violations}${warnings} in ${plural(summary.requests, "request")}, ${formatCount(summary.throttled)} of them throttled.`;
}

/** `asked 2 s, waited 40 ms`, of the call's worst retry, or else its first. */
export function describeWait({ attempts }: ReportCall): string {
  const retries = attempts.filter(({ waitedMs }) => waitedMs !== undefined);
  const retry = retries.find(({ severity }) => severity === "violation") ?? retries[0];
  const { throttledAt, deadline, permanent } = attempts[0] ?? {};
  if (permanent) return `told not to retry, ${retry ? "retried" : "did not"}`;
  if (retry?.waitedMs !== undefined) {
    const asked = retry.askedMs === undefined ? "no hint" : `asked ${formatDuration(retry.askedMs)}`;
    return `${asked}, waited ${formatDuration(retry.waitedMs)}`;
  }
  if (throttledAt === undefined) return "not throttled";
  return `${deadline === undefined ? "no hint" : `asked ${formatDuration(deadline - throttledAt)}`}, no retry`;
}

// oxlint-disable-next-line no-control-regex -- finding them is the point
const UNPRINTABLE = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu;

/** Spells out line breaks, escape codes and direction overrides, which would let captured text act on its reader. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}
