import { median } from "d3-array";
import { INSTANT_MS, NEAR_INSTANT_MS } from "./rules";
import type { TrackedAttempt } from "./tracked-attempt";

const MOST_ATTEMPTS = 400;
/** Callers that sleep exactly as asked come back this soon after their deadlines, and this much alike. */
const PUNCTUAL = { lateMs: 120, spreadMs: 40 };
/** The most jitter that a patient caller adds to its wait. */
const JITTER = { ms: 1100, share: 0.25 };

interface Arrival {
  request: TrackedAttempt;
  /** Since the last answer to any of these calls. */
  pauseMs: number;
  afterSuccess: boolean;
}

/** Each retry with the throttled attempt that it continues. */
export type Returns = Map<TrackedAttempt, TrackedAttempt>;

const lateness = (request: TrackedAttempt, throttled: TrackedAttempt): number =>
  request.at - throttled.wait!.deadline;

/**
 * The identical requests since one was blamed. Callers that start one after another look just like one hasty caller,
 * until they come back: then each supposed early retry has a retry of its own, at its own deadline.
 */
export class Dispute {
  readonly throttles: TrackedAttempt[];
  readonly #arrivals: Arrival[] = [];
  readonly #toleranceMs: number;

  constructor(waiting: TrackedAttempt[], toleranceMs: number) {
    this.throttles = [...waiting];
    this.#toleranceMs = toleranceMs;
  }

  get requests(): TrackedAttempt[] {
    return this.#arrivals.map(({ request }) => request);
  }

  get isTooLong(): boolean {
    return this.#arrivals.length + this.throttles.length > MOST_ATTEMPTS;
  }

  add(arrival: Arrival): void {
    this.#arrivals.push(arrival);
  }

  /** If every caller so far has come back on the dot, which one hasty caller does only by keeping one rhythm. */
  punctualReturns(): Returns | undefined {
    const first = this.#firstDue();
    if (!first) return undefined;
    const lateMs = lateness(first.request, this.#byDeadline()[0]!);
    if (lateMs > PUNCTUAL.lateMs) return undefined;
    const returns = this.#match(
      (request, throttled) => Math.abs(lateness(request, throttled) - lateMs) <= PUNCTUAL.spreadMs,
    );
    const callers = this.throttles.filter(({ at }) => at < first.request.at);
    if (!haveReturned(callers, returns)) return undefined;

    const keepsTheRhythm = this.#rhythmBefore(first);
    const inRhythm = this.#arrivals.filter(
      (arrival) => returns.has(arrival.request) && keepsTheRhythm(arrival),
    );
    if (keepsTheRhythm(first) && inRhythm.length * 2 >= returns.size) return undefined;
    return callers.length > 2 || this.#fitsNoSingleCaller(first.request, callers) ? returns : undefined;
  }

  /** Once the traffic is over: if every caller came back in good time, and nobody else came or some overlapped. */
  completeReturns(): Returns | undefined {
    const first = this.#firstDue();
    if (!first) return undefined;
    // One caller ends at its first success or goes straight on to its next call, and its delays do not shrink.
    const further = this.#arrivals.find(
      ({ request, afterSuccess, pauseMs }) =>
        pauseMs >= INSTANT_MS &&
        (afterSuccess || (request.at > first.request.at && pauseMs < first.pauseMs / 2)),
    );
    if (!further) return undefined;
    // A fixed delay makes a rhythm that a success breaks; evenly staggered callers keep theirs.
    const keepsTheRhythm = this.#rhythmBefore(first);
    if (keepsTheRhythm(first) && !keepsTheRhythm(further)) return undefined;
    const returns = this.#match(
      (request, throttled) =>
        lateness(request, throttled) <= JITTER.ms + JITTER.share * (throttled.wait!.throttle.waitMs ?? 0),
    );
    const cameDuringAWait = (request: TrackedAttempt): boolean =>
      this.throttles.some((throttled) => throttled.at < request.at && !this.#isDue(request, throttled));
    const callers = this.throttles.filter((throttled) => !returns.has(throttled));
    const { requests } = this;
    const explained =
      requests.some(({ amongParallel }) => amongParallel) ||
      requests.every((request) => returns.has(request) || cameDuringAWait(request));
    if (!explained || callers.length < 2 || !haveReturned(callers, returns)) return undefined;
    // One caller that is on the dot whenever it does wait is likelier than several that are late.
    const kept = requests.filter(({ previous, early }) => previous && !early);
    const onTheDot =
      kept.length > 0 && kept.every((retry) => lateness(retry, retry.previous!) <= PUNCTUAL.spreadMs);
    return onTheDot && [...returns].some((pair) => lateness(...pair) > PUNCTUAL.lateMs) ? undefined : returns;
  }

  #firstDue(): Arrival | undefined {
    const [earliest] = this.#byDeadline();
    return this.#arrivals.find(({ request }) => this.#isDue(request, earliest!));
  }

  /** Tells whether an arrival paused as those before `first` did. */
  #rhythmBefore(first: Arrival): (arrival: Arrival) => boolean {
    const earlier = this.#arrivals.slice(0, Math.max(1, this.#arrivals.indexOf(first)));
    const usualMs = median(earlier, ({ pauseMs }) => pauseMs)!;
    return ({ pauseMs }) =>
      Math.abs(pauseMs - usualMs) < INSTANT_MS || Math.max(pauseMs, usualMs) < NEAR_INSTANT_MS;
  }

  /** One or two returns could be chance: a caller that was early once, waited the next time, and went on. */
  #fitsNoSingleCaller(first: TrackedAttempt, [earliest, second]: TrackedAttempt[]): boolean {
    const lateMs = lateness(first, earliest!);
    if (!second) return this.#arrivals[0]!.pauseMs >= NEAR_INSTANT_MS && lateMs <= PUNCTUAL.spreadMs;
    return lateness(first, second) < 0 || lateness(first, second) >= lateMs - this.#toleranceMs;
  }

  #byDeadline(): TrackedAttempt[] {
    return this.throttles.sort((a, b) => a.wait!.deadline - b.wait!.deadline);
  }

  #isDue(request: TrackedAttempt, throttled: TrackedAttempt): boolean {
    return lateness(request, throttled) >= -this.#toleranceMs && request.at >= throttled.wait!.at;
  }

  #match(fits: (request: TrackedAttempt, throttled: TrackedAttempt) => boolean): Returns {
    const returns: Returns = new Map();
    const { requests } = this;
    for (const throttled of this.#byDeadline()) {
      const retry = requests.find(
        (request) => this.#isDue(request, throttled) && fits(request, throttled) && !returns.has(request),
      );
      if (retry) returns.set(retry, throttled);
    }
    return returns;
  }
}

function haveReturned(callers: TrackedAttempt[], returns: Returns): boolean {
  const retried = new Set(returns.values());
  return callers.every((throttled) => retried.has(throttled));
}
