import { bisector, group, min, sort, sum } from "d3-array";
import type { TrackedAttempt } from "../tracked-attempt";
import { answerTime, type Traffic } from "./traffic";

/* A timer leaves a trace: requests that follow answers at one delay. These find the delays that are worth testing. */

/** For a quiet machine and a busy one. */
const BINS_MS = [4, 15];
const FLANK_MS = 45;
const LOUD = 6;
const MOST = { answers: 120, delays: 2, firstAnswers: 8 };
const ROUND_DELAYS_MS = [
  50, 100, 200, 250, 300, 400, 500, 600, 750, 800, 1000, 1500, 2000, 3000, 5000, 10_000, 30_000,
];

type Origin = "throttle" | "deadline" | "success";

/** `height`: how many more requests came at this delay than beside it, in standard deviations. */
interface Peak {
  ms: number;
  height: number;
}

const bySince = bisector(({ since }: { since: number }) => since);

const originsOf = ({ answered }: Traffic, from: Origin): TrackedAttempt[] =>
  answered.filter(({ wait }) => (wait === undefined) === (from === "success"));

const nextAfter = ({ requests }: Traffic, at: number): number =>
  requests[bySince.left(requests, at)]?.since ?? Infinity;

/** The delays within a range at which requests follow most often, beyond what the delays next to them show. */
export function commonDelays(traffic: Traffic, from: Origin, least: number, most: number): number[] {
  const chosen: number[] = [];
  for (const { ms } of peaksWithin(traffic, from, least, most))
    if (chosen.length < MOST.delays && chosen.every((other) => Math.abs(other - ms) > FLANK_MS))
      chosen.push(ms);
  return chosen;
}

/** Whether requests follow throttles, before their deadlines, at some delay far more often than at those next to it. */
export function hasLoudEcho(traffic: Traffic): boolean {
  const { at, deadline } = traffic.disputed.wait!;
  const [loudest] = peaksWithin(traffic, "throttle", 0, deadline - at - traffic.toleranceMs);
  return loudest !== undefined && loudest.height > LOUD;
}

function peaksWithin(traffic: Traffic, from: Origin, least: number, most: number): Peak[] {
  const delays = delaysWithin(traffic, from, least - FLANK_MS, most + FLANK_MS);
  return BINS_MS.flatMap((binMs) => peaksOf(delays, binMs))
    .filter(({ ms }) => ms > least && ms < most)
    .sort((a, b) => b.height - a.height || a.ms - b.ms);
}

function delaysWithin(traffic: Traffic, from: Origin, least: number, most: number): number[] {
  const { requests } = traffic;
  return originsOf(traffic, from)
    .slice(0, MOST.answers)
    .flatMap((attempt) => {
      const origin = from === "deadline" ? attempt.wait!.deadline : answerTime(attempt);
      const [first, end] = [bySince.left(requests, origin + least), bySince.right(requests, origin + most)];
      return requests.slice(first, end).map(({ since }) => since - origin);
    });
}

function peaksOf(delays: number[], binMs: number): Peak[] {
  const bins = group(delays, (ms) => Math.floor(ms / binMs));
  const pair = (bin: number): number => (bins.get(bin)?.length ?? 0) + (bins.get(bin + 1)?.length ?? 0);
  return [...bins]
    .filter(([bin]) => pair(bin) > 1)
    .map(([bin, own]) => {
      const beside = (pair(bin - 2) + pair(bin + 2)) / 2;
      return {
        ms: (sum(own) + sum(bins.get(bin + 1) ?? [])) / pair(bin),
        height: (pair(bin) - beside) / Math.sqrt(beside + 1),
      };
    });
}

/** How long after the earliest deadline the next request came. */
export function firstLateness(traffic: Traffic): number {
  const deadline = min(traffic.answered, ({ wait }) => wait?.deadline)!;
  return nextAfter(traffic, deadline) - deadline;
}

/** The round numbers below `limitMs` after which the first throttles, or successes, were most often followed. */
export function roundDelays(traffic: Traffic, from: Origin, limitMs: number): number[] {
  const first = originsOf(traffic, from).slice(0, MOST.firstAnswers);
  const isFollowed = (at: number): boolean => nextAfter(traffic, at - 1) < at + 40;
  // A backoff shows its first delay after first attempts alone, so the earliest throttles count most.
  const hits = (ms: number): number =>
    sum(first, (attempt, index) => (isFollowed(answerTime(attempt) + ms) ? 1 / (index + 2) : 0));
  const followed = ROUND_DELAYS_MS.filter((ms) => ms < limitMs && hits(ms) > 0);
  return sort(followed, (ms) => -hits(ms)).slice(0, MOST.delays + 1);
}
