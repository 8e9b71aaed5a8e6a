import { formatDuration } from "../format";
import { describeEarlyCause } from "../judge/early-cause";
import type { EarlyCause, Finding } from "../judge/types";
import { endpointOf } from "../url";
import { findingsOf, type Observation } from "./observation";
import { LONG_WAIT, LONGER_WAIT, SHORT_WAIT, THOUSANDFOLD_WAIT, type Trial, UNTHROTTLED } from "./scenarios";

/* One gap can only hint at why a retry was early. Gaps after different waits tell the causes apart. */

export type Observe = (trial: Trial) => Promise<Observation>;

export interface Diagnosis {
  causeId: string;
  cause: string;
  fix: string;
  /** The request may have been no retry at all, so it earns only a warning. */
  doubtful?: true;
}

interface Gap {
  askedMs: number;
  waitedMs: number;
  early: boolean;
  lagMs?: number;
}

/** What a busy machine can add to a pause. */
const NOISE_MS = 600;
/** How early a timer can fire. */
const TIMER_SLACK_MS = 25;
/** How far a command's own rhythm differs from run to run. */
const RHYTHM_MS = 250;

const NEXT_CALL: Diagnosis = {
  causeId: "next-call",
  cause:
    "The command sends this request again at this pace even when it succeeds, so it probably gave up and went on to its next call.",
  fix: "After giving up, hold later calls until the deadline too.",
  doubtful: true,
};

/** Nothing in one run tells a retry from the next call of a command that polls. A run without faults does. */
async function fitsOwnRhythm(finding: Finding, observe: Observe): Promise<boolean> {
  const { link, method, url, waitedMs = 0 } = finding;
  if (link === "confirmed") return false;
  const { repeats } = await observe(UNTHROTTLED);
  return repeats.some(
    ({ endpoint, afterMs }) =>
      endpoint === endpointOf(method, url) && Math.abs(afterMs - waitedMs) < RHYTHM_MS,
  );
}

function firstGap({ attempts, lagMs }: Observation): Gap | undefined {
  const retry = attempts.find((attempt) => attempt.retry)?.retry;
  if (retry?.askedMs === undefined) return undefined;
  return { askedMs: retry.askedMs, waitedMs: retry.waitedMs, early: retry.earlyByMs !== undefined, lagMs };
}

function named(causeId: EarlyCause, { waitedMs }: Gap): Diagnosis {
  return { causeId, ...describeEarlyCause(causeId, waitedMs) };
}

function ignored(gaps: Gap[]): Diagnosis {
  const pairs = gaps.map(
    ({ askedMs, waitedMs }) => `${formatDuration(waitedMs)} when asked for ${formatDuration(askedMs)}`,
  );
  return {
    ...describeEarlyCause("header-ignored", 0),
    causeId: "header-ignored",
    cause: `The client ignores the stated wait: it paused ${pairs.join(", and ")}.`,
  };
}

function couldBeThousandth({ askedMs, waitedMs, lagMs = 0 }: Gap): boolean {
  const excess = waitedMs - askedMs / 1000;
  return excess > -TIMER_SLACK_MS && excess < NOISE_MS + lagMs;
}

/** What is wrong with the client's handling of plain, short waits, if anything is. */
async function diagnoseShortWaits(short: Gap, longer: Gap, observe: Observe): Promise<Diagnosis | undefined> {
  if (!short.early && !longer.early) return undefined;
  if (couldBeThousandth(longer)) {
    const probe = firstGap(await observe(THOUSANDFOLD_WAIT));
    if (
      probe &&
      couldBeThousandth(probe) &&
      probe.waitedMs > Math.min(short.waitedMs, longer.waitedMs) + NOISE_MS
    )
      return named("seconds-as-ms", probe);
  }
  const grew = longer.waitedMs > short.waitedMs + NOISE_MS;
  if (grew && !short.early) return named("wait-capped", longer);
  if (grew && longer.askedMs - longer.waitedMs < 1000) {
    const cause =
      "The client follows the stated wait but falls short: it subtracts from it, or adds jitter both ways.";
    return {
      causeId: "wait-shortened",
      cause,
      fix: "Treat the stated wait as a minimum, and add jitter on top of it.",
    };
  }
  return ignored([short, longer]);
}

async function diagnoseLongWait(
  { causeId }: Finding,
  gap: Gap,
  longer: Gap,
  observe: Observe,
): Promise<Diagnosis> {
  if (gap.waitedMs > longer.askedMs - NOISE_MS) return named("wait-capped", gap);
  const overflowed =
    causeId === "timer-overflow" && (gap.waitedMs < 200 || !firstGap(await observe(LONG_WAIT))?.early);
  if (overflowed) return named("timer-overflow", gap);
  return {
    ...named("long-wait-dropped", gap),
    cause: `The client keeps short waits but discards long ones, and falls back on its own delay (${formatDuration(gap.waitedMs)}).`,
  };
}

function diagnoseOtherSignal(observation: Observation, finding: Finding, gap: Gap): Diagnosis | undefined {
  const { trial, attempts, rows } = observation;
  if (trial.asDate)
    return named(gap.askedMs - gap.waitedMs <= 1000 ? "rounded-down" : "date-not-parsed", gap);
  const keptBefore = attempts.some(
    ({ call, at, retry }) => call === finding.call && at < finding.at && retry,
  );
  if (keptBefore) {
    return {
      causeId: "stacked-retries",
      cause:
        "The first retries kept the wait and a later one did not: an outer loop starts again when an inner one gives up.",
      fix: "Retry in one place: turn off the library's retries, or remove your own loop.",
    };
  }
  const throttled = attempts.find(
    ({ exchange, throttle }) => throttle && exchange === finding.throttledExchange,
  );
  const signal = throttled?.throttle?.signal?.split(":")[0];
  if (finding.causeId === "minimum-ignored" || signal === undefined) return undefined;
  const status = throttled?.throttle?.itemStatus ?? rows[finding.throttledExchange ?? 0]?.status;
  const where = `${signal === "retry-after" ? "" : `from ${signal} `}on a ${status}`;
  return {
    causeId: "header-ignored",
    cause: `The client keeps the wait of an ordinary throttle, but does not read it ${where}.`,
    fix: `Read the wait ${where} too, and sleep at least that long.`,
  };
}

/** Runs further trials where they are needed. `undefined`: they add nothing to what the judge said. */
export async function diagnoseEarlyRetry(
  observation: Observation,
  finding: Finding,
  observe: Observe,
): Promise<Diagnosis | undefined> {
  if (finding.causeId === "hidden-by-cors" || finding.causeId === "redirect-followed") return undefined;
  const gap = { askedMs: finding.askedMs ?? 0, waitedMs: finding.waitedMs ?? 0, early: true };
  const [short, longer] = (await Promise.all([observe(SHORT_WAIT), observe(LONGER_WAIT)])).map(firstGap);
  if (!short || !longer) return undefined;
  const basic = await diagnoseShortWaits(short, longer, observe);
  const { trial } = observation;
  const isLong = trial.waitSeconds > LONGER_WAIT.waitSeconds;
  if (basic && (basic.causeId !== "wait-capped" || !trial.asDate)) return basic;
  // A fixed sleep that is longer than both short waits keeps them by luck.
  if (Math.abs(longer.waitedMs - short.waitedMs) < NOISE_MS) return ignored([short, gap]);
  if (await fitsOwnRhythm(finding, observe)) return NEXT_CALL;
  if (isLong) return diagnoseLongWait(finding, gap, longer, observe);
  const stacked = findingsOf(observation).find(({ rule }) => rule === "stacked-retries");
  if (stacked) return { causeId: stacked.rule, cause: stacked.cause, fix: stacked.fix };
  return diagnoseOtherSignal(observation, finding, gap);
}
