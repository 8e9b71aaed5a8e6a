import { formatDuration } from "../format";
import type { Attempt, Finding } from "../judge/types";
import type { Observe } from "./diagnose";
import { findingsOf, type Observation } from "./observation";

/*
 * Within one run, a short pause may be a small draw of full jitter, and a client with two retries never makes the
 * run of pauses that the judge calls a storm. Across runs, jitter varies and a missing delay does not.
 */

const INSTANT_MS = 50;
/** On a busy machine, a retry with no delay can take this long. */
const SUSPICIOUS_MS = 250;
const RUNS_TO_CONVICT = 4;
const RUNS_TO_CLEAR = 2;
const MOST_RUNS = 10;

/** The last, because backoff makes it the longest. */
function lastUnhintedRetry({ attempts }: Observation): Attempt | undefined {
  const retry = attempts.findLast((attempt) => attempt.retry);
  const throttle = retry?.retry && attempts[retry.retry.of]?.throttle;
  return throttle?.kind === "retryable" && throttle.deadline === undefined && !throttle.retryAs
    ? retry
    : undefined;
}

const hasStorm = (observation: Observation): boolean =>
  findingsOf(observation).some(({ rule }) => rule === "retry-storm");
const lastPause = (observation: Observation): number =>
  lastUnhintedRetry(observation)?.retry?.waitedMs ?? Infinity;
const isHasty = (observation: Observation): boolean =>
  hasStorm(observation) || lastPause(observation) < INSTANT_MS;
/** A run that is neither hasty nor calm was too noisy to tell. */
const isCalm = (observation: Observation, leastMs = INSTANT_MS): boolean =>
  !hasStorm(observation) && lastPause(observation) >= leastMs + observation.lagMs;

function withStorm(observation: Observation, pauses: number[]): Observation {
  const retry = lastUnhintedRetry(observation);
  if (!retry || hasStorm(observation)) return observation;
  const { exchange, call, at, method, url } = retry;
  const finding: Finding = {
    rule: "retry-storm",
    severity: "violation",
    exchange,
    call,
    at,
    method,
    url,
    waitedMs: retry.retry?.waitedMs,
    title: "Retry storm: no pause between retries",
    evidence: `With no readable wait, the last retry came after ${pauses.map(formatDuration).join(", ")} in ${pauses.length} runs.`,
    cause: "The client has no delay of its own for a throttle without a readable wait.",
    fix: "Without a readable wait, back off exponentially with jitter: about 0.5 s, 1 s, 2 s.",
  };
  const attempts = observation.attempts.with(retry.id, { ...retry, findings: [finding, ...retry.findings] });
  return { ...observation, attempts };
}

/** Runs a trial again while its retries look instant, and gives the run that is typical of the command. */
export async function settleStorm(first: Observation, observe: Observe): Promise<Observation> {
  const brokeConnection = first.rows.some(({ status }) => status === 0);
  if (brokeConnection || isCalm(first, SUSPICIOUS_MS)) return first;
  const runs = [first];
  for (;;) {
    const hasty = runs.filter(isHasty);
    const calm = runs.filter((run) => isCalm(run));
    if (hasty[0] && (hasty.length >= RUNS_TO_CONVICT || hasty.filter(hasStorm).length >= 2))
      return withStorm(hasty[0], hasty.map(lastPause));
    if (calm[0] && calm.length >= RUNS_TO_CLEAR) return calm[0];
    if (runs.length === MOST_RUNS) return runs.find((run) => !isHasty(run)) ?? first;
    runs.push(await observe({ ...first.trial, key: `${first.trial.key}, run ${runs.length + 1}` }));
  }
}
