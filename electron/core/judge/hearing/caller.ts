import type { TrackedAttempt } from "../tracked-attempt";
import { around, Delay, type Span } from "./delay";
import { SHORTEST_TIMER_MS } from "./habits";

export const ANY_TIME = new Delay([]);
const CHANCE_OF_A_SECOND_CALLER = 0.1;

/** A caller that may yet send a request. Stories share it, so what time makes of it is worked out once. */
export class Caller {
  /** The chance of its silence since the request before, and its rate of sending now, per millisecond. */
  silence = 1;
  rate = 0;
  readonly freeAt: number;
  readonly lastAt: number;
  /** The attempt that it would retry, and that attempt's number in its call; 0 when the call is over. */
  throttled: TrackedAttempt | undefined;
  number = 0;
  /** It sends nothing before this. */
  notBefore = -Infinity;
  readonly #firstAt: number;
  readonly #delay: Delay;
  readonly #chance: number;
  #silentSoFar = 1;
  #request: TrackedAttempt | undefined;

  constructor(freeAt: number, delay: Delay, chance: number) {
    this.freeAt = freeAt;
    this.#firstAt = freeAt + delay.shortestMs;
    this.lastAt = freeAt + delay.longestMs;
    this.#delay = delay;
    this.#chance = chance;
  }

  advanceTo(request: TrackedAttempt): void {
    if (request === this.#request) return;
    const { since, at } = request;
    if (since < this.freeAt || at < this.#firstAt) return;
    this.#request = request;
    const silent = this.#silentUntil(since, true);
    let density = this.#delay.densityAt(since - this.freeAt);
    // A retry counts from its arrival if it began to connect just before the deadline.
    if (at > since && this.throttled && since < this.throttled.wait!.deadline)
      density = Math.max(density, this.#delay.densityAt(at - this.freeAt) / 4);
    this.silence = silent / this.#silentSoFar;
    this.rate = at < this.notBefore ? 0 : (this.#chance * density) / silent;
    this.#silentSoFar = silent;
  }

  silenceUntil(at: number): number {
    return this.#silentUntil(at, false) / this.#silentSoFar;
  }

  #silentUntil(at: number, roughly: boolean): number {
    return 1 - this.#chance * this.#delay.shareBefore(at - this.freeAt, roughly);
  }
}

/** Callers join at one interval, or at random at one rate. An interval shows only if it is longer than a timer's error. */
function untilTheNext(meanMs: number, lastMs: number): Delay {
  const steady = meanMs > SHORTEST_TIMER_MS ? 0.4 : 0.02;
  const within = (means: number, share: number): Span => [0, means * (meanMs + 0.1), share * (1 - steady)];
  return new Delay([
    ...around(lastMs, steady),
    within(0.7, 0.2),
    within(1.7, 0.4),
    within(3.5, 0.28),
    within(8, 0.07),
  ]);
}

/** The next caller to join. */
export class Newcomer extends Caller {
  readonly #joined: number;
  readonly #meanMs: number | undefined;

  /** `joined` callers came before it, the last at `at`, and `lastMs` after the one before that. */
  constructor(at: number, joined: number, meanMs?: number, lastMs = 0) {
    const delay = meanMs === undefined ? ANY_TIME : untilTheNext(meanMs, lastMs);
    super(at, delay, joined < 2 ? CHANCE_OF_A_SECOND_CALLER : joined / (joined + 1));
    this.#joined = joined;
    this.#meanMs = meanMs;
  }

  joinedAt(at: number): Newcomer {
    if (this.#joined === 0) return new Newcomer(at, 1);
    const lastMs = Math.max(0, at - this.freeAt);
    const before = this.#meanMs ?? lastMs;
    return new Newcomer(
      at,
      this.#joined + 1,
      before + (lastMs - before) / Math.min(this.#joined, 12),
      lastMs,
    );
  }
}
