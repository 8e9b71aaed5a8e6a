import { isHinted, type TrackedAttempt } from "./tracked-attempt";
import type { Rule } from "./types";

export const NEAR_INSTANT_MS = 120;
export const INSTANT_MS = 35;
const WARM_TURNAROUND_MS = 15;
const FLAT_RUN = 3;

/** The gaps before this retry and the ones leading up to it, oldest first, while no throttle gave a hint. */
export function unhintedGaps(attempt: TrackedAttempt, most: number): number[] {
  const gaps: number[] = [];
  for (let retry = attempt; retry.previous && gaps.length < most; retry = retry.previous) {
    const wait = retry.previous.wait!;
    if (isHinted(wait) || wait.throttle.kind === "permanent") break;
    gaps.unshift(retry.gap);
  }
  return gaps;
}

/** The run of short gaps that this retry completes, if it is one. */
export function stormGaps(attempt: TrackedAttempt): number[] | undefined {
  const gaps = unhintedGaps(attempt, 5);
  if (attempt.jittered) return gaps.length === 5 && gaps.every((gap) => gap < INSTANT_MS) ? gaps : undefined;
  const lastThree = gaps.slice(-3);
  const linksAreSure = attempt.link === "confirmed" || !attempt.amongParallel;
  // A client's first retry runs cold code, so it may be slower when the next two are all the faster.
  const coldThenWarm = lastThree.every((gap, i) => gap < (i === 0 ? NEAR_INSTANT_MS : WARM_TURNAROUND_MS));
  if (linksAreSure && lastThree.length === 3 && (coldThenWarm || lastThree.every((gap) => gap < INSTANT_MS)))
    return lastThree;
  return gaps.length === 5 && gaps.every((gap) => gap < NEAR_INSTANT_MS) ? gaps : undefined;
}

/** Only a call's first gaps count: a backoff that has reached its cap is flat too. */
function hasFlatGaps(attempt: TrackedAttempt): boolean {
  if (attempt.number !== FLAT_RUN + 1) return false;
  const gaps = unhintedGaps(attempt, FLAT_RUN);
  const shortest = Math.min(...gaps);
  return gaps.length === FLAT_RUN && Math.max(...gaps) <= shortest * 1.1 + 20;
}

export const lostBody = (retry: TrackedAttempt): boolean =>
  retry.previous!.hasBody && !retry.hasBody && !retry.previous!.wait!.throttle.retryAs;

function changedIdempotencyKey({ previous, idempotencyKey, number }: TrackedAttempt): boolean {
  return (
    number === 2 && previous!.idempotencyKey !== undefined && previous!.idempotencyKey !== idempotencyKey
  );
}

const wasPermanent = (attempt: TrackedAttempt | undefined): boolean =>
  attempt?.wait?.throttle.kind === "permanent";

/** Each rule is judged at one attempt from a few before it, so a call of any length costs the same per retry. */
export function rulesBroken(attempt: TrackedAttempt, maxRetries: number): Rule[] {
  const rules: Rule[] = [];
  const { previous, evidence, wait } = attempt;
  if (previous) {
    const asked = previous.wait!.throttle.waitMs;
    if (attempt.early) rules.push("early-retry");
    if (attempt.stormed && !previous.stormed) rules.push("retry-storm");
    if (attempt.number === maxRetries + 2) rules.push("unbounded-retries");
    if (wasPermanent(previous) && !wasPermanent(previous.previous)) rules.push("futile-retry");
    if (!attempt.stormed && hasFlatGaps(attempt)) rules.push("no-backoff");
    if (lostBody(attempt) || changedIdempotencyKey(attempt)) rules.push("altered-retry");
    if (previous.counter && !attempt.counter && !attempt.amongParallel) rules.push("stacked-retries");
    if (evidence?.lockstep) rules.push("no-jitter");
    if (asked !== undefined && attempt.gap > asked * 3 + 10_000) rules.push("overslept");
  } else if (evidence?.cooldownOf) rules.push("ignored-cooldown");
  else if (evidence?.budget) rules.push("ignored-budget");
  if (attempt.mayRetry) rules.push("possible-early-retry");
  if (attempt.outcome === "gave-up" && wait?.throttle.kind === "retryable") {
    if (attempt.item !== undefined && !previous) rules.push("dropped-batch-item");
    else if (!previous) rules.push("gave-up");
  }
  return rules;
}
