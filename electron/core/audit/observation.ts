import type { Attempt, Finding, Rule } from "../judge/types";
import type { Row } from "../session/types";
import type { Habits } from "./habits";
import type { Trial } from "./scenarios";

/**
 * Why a trial ended. `exited`: the command ended by itself. `decided`: the verdict was known. `watched`: time ran out
 * while the command did nothing wrong. `hung`: it neither retried nor ended. `untested`: no fault could be injected.
 */
export type Ending = "exited" | "decided" | "watched" | "hung" | "untested";

export interface Traffic {
  /** Milliseconds since the command was started. */
  now: number;
  rows: Row[];
  attempts: Attempt[];
  /** The fault is never to answer. */
  hangs: boolean;
}

/** What one trial showed. */
export interface Observation extends Traffic, Habits {
  trial: Trial;
  thorough: boolean;
  ending: Ending;
  exitCode?: number;
  /** The longest that the proxy was kept from running: a pause can look this much longer than it was. */
  lagMs: number;
  /** Why no watched request arrived, if none did. */
  whySilent?: string;
  /** Absent when the trial was skipped. */
  session?: string;
  output: string;
}

export interface Patience {
  timeoutMs: number;
  thorough: boolean;
}

/** Lets the command read its answer and send the rest of a burst. */
const SETTLE_MS = 400;
/** A retry after a permanent error or a broken connection comes within a first backoff step, or not at all. */
const FIRST_BACKOFF_MS = 6000;
/** A later deadline makes a long wait. */
const SHORT_WAIT_MS = 10_000;
const FINAL_RULES = new Set<Rule>(["unbounded-retries", "futile-retry", "no-backoff", "stacked-retries"]);

export const findingsOf = ({ attempts }: Traffic): Finding[] => attempts.flatMap(({ findings }) => findings);

export const isUnretried = ({ outcome }: Attempt): boolean => outcome === "waiting" || outcome === "gave-up";

/** Among other traffic, what looks like an early retry can turn out to be another caller's request. */
function isFinal({ rows, attempts }: Traffic, { rule, severity, link }: Finding): boolean {
  if (severity !== "violation") return FINAL_RULES.has(rule);
  const alone = attempts.length >= rows.length && attempts.every(({ call }) => call === attempts[0]?.call);
  return alone || link === "confirmed";
}

function endingOfWait(waiting: Attempt, now: number, watchMs: number, timeoutMs: number): Ending | undefined {
  const { kind, at = now, deadline = at } = waiting.throttle ?? {};
  if (kind === "permanent") return now > at + FIRST_BACKOFF_MS ? "decided" : undefined;
  if (deadline - at > Math.max(watchMs, SHORT_WAIT_MS)) return now > at + watchMs ? "watched" : undefined;
  return now > deadline + timeoutMs ? "hung" : undefined;
}

/** Whether to stop a command that is still running, and why. */
export function endingOf(traffic: Traffic, trial: Trial, patience: Patience): Ending | undefined {
  const { now, rows, attempts, hangs } = traffic;
  const { timeoutMs, thorough } = patience;
  const watchMs = ((thorough && trial.thoroughSeconds) || trial.watchSeconds) * 1000;
  const first = rows.find(
    ({ source, respondedAt }) => source === "injected" || (hangs && respondedAt === undefined),
  );
  if (!first) return now > (rows[0]?.at ?? 0) + timeoutMs ? "untested" : undefined;
  if (findingsOf(traffic).some((finding) => now > finding.at + SETTLE_MS && isFinal(traffic, finding)))
    return "decided";

  if (trial.enoughRetries !== undefined && attempts.some(({ retry }) => retry)) {
    const { enoughRetries } = trial;
    if (attempts.some(({ number }) => number > enoughRetries)) return "decided";
    return now > first.at + watchMs ? "watched" : undefined;
  }
  const waiting = attempts.find(isUnretried);
  if (waiting) return endingOfWait(waiting, now, watchMs, timeoutMs);
  if (first.respondedAt === undefined) return now > first.at + watchMs ? "watched" : undefined;
  const lastRetry = attempts.findLast(({ retry }) => retry);
  if (!lastRetry) return now > first.respondedAt + FIRST_BACKOFF_MS ? "decided" : undefined;
  return now > (rows[lastRetry.exchange]?.respondedAt ?? lastRetry.at + timeoutMs) + SETTLE_MS
    ? "decided"
    : undefined;
}
