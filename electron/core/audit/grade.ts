import { formatDuration, plural } from "../format";
import type { Attempt, Finding } from "../judge/types";
import type { Row } from "../session/types";
import { findingsOf, isUnretried, type Observation } from "./observation";
import type { ScenarioResult } from "./types";

export type Grade = Pick<
  ScenarioResult,
  "verdict" | "evidence" | "causeId" | "cause" | "fix" | "note" | "commandFailed"
>;

const MOST_PAUSES_LISTED = 5;

function describeAsked({ throttle, exchange }: Attempt, rows: Row[]): string {
  if (rows[exchange]?.status === 0) return "The connection broke";
  const { kind, waitMs, reason, signal } = throttle ?? {};
  if (kind === "permanent") return `Told that ${reason ?? "waiting will not help"}`;
  if (waitMs === undefined) return signal ? "No readable wait" : "No wait stated";
  if (signal?.startsWith("the documented")) return `No readable wait, so ${signal} applies`;
  return waitMs ? `Asked for ${formatDuration(waitMs)}` : "Nothing to wait for";
}

/** `Asked for 2 s; retried after 2.01 s.` */
function describeCall(first: Attempt, { rows, attempts, ending }: Observation): string {
  const call = attempts.filter((attempt) => attempt.call === first.call);
  const pauses = call.flatMap(({ retry }) => (retry ? formatDuration(retry.waitedMs) : []));
  const listed = pauses.length > MOST_PAUSES_LISTED ? `${pauses.length} times` : `after ${pauses.join(", ")}`;
  const end =
    call.some(isUnretried) &&
    (ending === "exited" || first.throttle?.kind === "permanent" ? "gave up" : "kept waiting");
  const done = [pauses.length > 0 && `retried ${listed}`, end].filter(Boolean).join(", then ");
  return `${describeAsked(first, rows)}; ${done}.`;
}

function fromFinding(verdict: Grade["verdict"], { evidence, causeId, rule, cause, fix }: Finding): Grade {
  return { verdict, evidence, causeId: causeId ?? rule, cause, fix };
}

function gradeUntested({ rows, ending, exitCode, whySilent, now, hangs }: Observation): Grade {
  const stopped = ending === "exited" ? undefined : `The command was stopped after ${formatDuration(now)}.`;
  if (hangs && rows.length > 0) {
    if (ending === "exited" || rows.length > 1)
      return { verdict: "pass", evidence: "No answer came; the client timed out by itself." };
    return {
      verdict: "inconclusive",
      evidence: "No answer came, and the client's timeout, if it has one, is longer than the watch.",
      note: stopped,
    };
  }
  if (rows.length > 0)
    return {
      verdict: "inconclusive",
      evidence: "The command sent no request that this fault applies to.",
      note: stopped,
    };
  if (exitCode)
    return {
      verdict: "inconclusive",
      evidence: `The command exited with code ${exitCode}. ${whySilent}`,
      commandFailed: true,
    };
  return {
    verdict: "inconclusive",
    evidence: whySilent ?? "",
    note: stopped && `${stopped} It may have hung; --timeout gives it longer.`,
  };
}

/** A command that behaved, as far as the judge can tell. */
function gradeConduct(observation: Observation, first: Attempt, mustRetry: boolean): Grade {
  const { ending, attempts, exitCode, now, rows, thorough } = observation;
  const evidence = describeCall(first, observation);
  const retries = attempts.filter(({ retry }) => retry).length;
  const waiting = attempts.find(isUnretried);
  if (ending === "hung") {
    const overdue = formatDuration(now - (waiting?.throttle?.deadline ?? waiting?.throttle?.at ?? 0));
    return {
      verdict: "warn",
      evidence,
      causeId: "hung",
      cause:
        "The command neither retried nor ended: it hangs, sleeps far longer than it was asked to, or gave up in silence.",
      fix: "Check the sleep that this response leads to, and give it an upper bound. If it is meant, raise --timeout.",
      note: `The command hung: it was stopped ${overdue} after it could have retried.`,
    };
  }
  if (mustRetry && retries === 0) {
    return {
      verdict: "warn",
      evidence,
      causeId: "gave-up",
      cause: "The client gave up on a throttle that a short wait would have cleared.",
      fix: "Retry once the stated wait is over. A date that has passed means no wait, and is no error.",
    };
  }
  if (ending === "watched") {
    const watched = `Watched for ${formatDuration(Math.floor((now - first.at) / 1000) * 1000)} only`;
    const rest = retries > 0 ? `, with ${plural(retries + 1, "attempt")} so far` : "";
    const longer = thorough ? "" : "; --thorough watches longer";
    return { verdict: "pass", evidence, note: `${watched}${rest}${longer}.` };
  }
  if (
    exitCode &&
    !waiting &&
    rows.every(({ status = 0, throttled }) => throttled || (status > 0 && status < 400))
  )
    return {
      verdict: "pass",
      evidence,
      note: `Its calls succeeded, but the command exited with code ${exitCode}.`,
      commandFailed: true,
    };
  return { verdict: "pass", evidence };
}

/**
 * HTTP clients follow a redirect before the app can see its Retry-After, browsers hide a header that CORS does not
 * expose, and the RateLimit headers are a draft. A client that misses these is no worse than its HTTP library.
 */
function isOptional({ throttle }: Attempt): boolean {
  return Boolean(throttle?.retryAs ?? throttle?.hidden ?? throttle?.signal?.startsWith("ratelimit"));
}

/** The observation with what the audit holds to be optional marked down from a violation to a warning. */
export function lenient(observation: Observation): Observation {
  if (!observation.attempts.some(isOptional)) return observation;
  const soften = (finding: Finding): Finding =>
    finding.severity === "violation" ? { ...finding, severity: "warning" } : finding;
  const attempts = observation.attempts.map((attempt) => ({
    ...attempt,
    findings: attempt.findings.map(soften),
  }));
  return { ...observation, attempts };
}

/** `mustRetry`: giving up on this trial deserves a warning. */
export function grade(observation: Observation, mustRetry: boolean): Grade {
  const findings = findingsOf(observation);
  const violation = findings.find(({ severity }) => severity === "violation");
  if (violation) return fromFinding("fail", violation);
  const warning =
    findings.find(({ severity }) => severity === "warning") ??
    findings.find(({ rule, askedMs }) => rule === "no-jitter" && askedMs === undefined);
  if (warning) return fromFinding("warn", warning);

  const injected = observation.rows.find(({ source }) => source === "injected");
  const first = observation.attempts.find(({ throttle }) => throttle);
  if (!injected || observation.hangs) return gradeUntested(observation);
  if (first) return gradeConduct(observation, first, mustRetry);
  return {
    verdict: "pass",
    evidence: `${injected.status ? `The ${injected.status}` : "The broken connection"} led to no hasty retries.`,
  };
}
