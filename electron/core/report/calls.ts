import type { Attempt, Severity } from "../judge/types";
import type { ReportAttempt, ReportCall } from "./schema";
import { type Steps, visit } from "./steps";

/** Gravest first. */
export const SEVERITIES: readonly Severity[] = ["violation", "warning", "note"];

function reportAttempt(attempt: Attempt, status: number | undefined): ReportAttempt {
  const { exchange, at, throttle, retry, findings } = attempt;
  return {
    exchange,
    at,
    status: throttle?.itemStatus ?? status,
    throttledAt: throttle?.at,
    deadline: throttle?.deadline,
    permanent: throttle?.kind === "permanent" || undefined,
    askedMs: retry?.askedMs,
    waitedMs: retry?.waitedMs,
    earlyByMs: retry?.earlyByMs,
    severity: SEVERITIES.find((severity) => findings.some((finding) => finding.severity === severity)),
  };
}

export function* collectCalls(
  attempts: Iterable<Attempt>,
  statusOf: (exchange: number) => number | undefined,
): Steps<ReportCall[]> {
  const calls = new Map<number, ReportCall>();
  yield* visit(attempts, (attempt) => {
    const { call: id, method, url, item, outcome } = attempt;
    const call = calls.get(id) ?? { id, method, url, item, outcome: "pending", attempts: [] };
    calls.set(id, call);
    call.attempts.push(reportAttempt(attempt, statusOf(attempt.exchange)));
    if (outcome !== "retried") call.outcome = outcome;
  });
  return [...calls.values()];
}
