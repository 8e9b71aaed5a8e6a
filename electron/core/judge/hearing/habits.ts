import { around, Delay, rightAfter, type Span } from "./delay";
import { commonDelays, roundDelays } from "./echo";
import type { Traffic } from "./traffic";

/** One way in which client code may be written. The priors are judgements, not measurements. */
export interface Habit<T> {
  name: string;
  /** How common it is. */
  prior: number;
  value: T;
}

/** `number` counts the call's attempts so far; `lastGapMs` is the pause before the latest, if it was a retry. */
export type Retrying = (askedMs: number | undefined, number: number, lastGapMs: number) => Delay;

/** The chance that a caller sends the same request again once a call is over, and when. */
export interface Repeating {
  chance: number;
  delay: Delay;
}

/** The chance that a call's attempt of this number is retried. */
export type Persisting = (number: number) => number;

/** A guess at the code that all the callers run. */
export interface Client {
  retrying: Retrying;
  repeating: Repeating;
  persisting: Persisting;
}

/** A delay that is shorter than this is no timer's. */
export const SHORTEST_TIMER_MS = 35;
const FIRST_RETRY = 0.9999;

export const habit = <T>(name: string, prior: number, value: T): Habit<T> => ({ name, prior, value });

/** The chance that a delay which a programmer picked is within a timer's error of this one. */
export const chanceOfPicking = (ms: number): number => Math.min(0.2, 6 / ms);

export function repeatingHabits(traffic: Traffic): Habit<Repeating>[] {
  const repeats = (name: string, prior: number, spans: Span[], chance = 0.75): Habit<Repeating> =>
    habit(name, prior, { chance, delay: new Delay(spans) });
  const pauses = commonDelays(traffic, "success", SHORTEST_TIMER_MS, 30_000);
  return [
    repeats("later", 0.08, [
      [0, 3000, 0.9],
      [0, 10_000, 0.1],
    ]),
    repeats("never", 0.4, [[0, 10_000, 1]], 0.002),
    repeats("at once", 0.3, rightAfter(0, 1)),
    repeats("soon", 0.08, [
      [0, 350, 0.9],
      [0, 1000, 0.1],
    ]),
    repeats("whenever", 0.06, [
      [200, 4000, 0.4],
      [200, 15_000, 0.3],
    ]),
    ...roundDelays(traffic, "success", Infinity)
      .slice(0, 2)
      .map((ms) => repeats(`round ${ms}`, 0.025, rightAfter(ms - 1, 1))),
    ...pauses.map((ms) => repeats(`every ${ms}`, 0.01 + 0.2 * chanceOfPicking(ms), around(ms, 1))),
  ];
}

export const NEVER_RETRIES = habit<Persisting>("never", 0.001, () => 0.002);

export function persistingHabits({ parallel, requests }: Traffic): Habit<Persisting>[] {
  // In a crowd, a story often has the wrong count of a call's attempts.
  const slip = parallel ? Math.min(0.15, 0.02 + requests.length / 400) : 0.02;
  const persists = (name: string, prior: number, later: Persisting): Habit<Persisting> =>
    habit(name, prior, (number) => (number === 1 ? FIRST_RETRY : later(number)));
  return [
    persists("loose", 0.1, () => 0.6),
    persists("endless", 0.25, () => 0.97),
    ...[0.1, 0.2, 0.2, 0.05, 0.1].map((prior, index) =>
      persists(`retries ${index + 1}`, prior, (number) => (number > index + 1 ? slip : 1 - slip)),
    ),
  ];
}
