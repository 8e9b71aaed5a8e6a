import { NEAR_INSTANT_MS } from "./rules";
import { isHinted, type TrackedAttempt, type Wait } from "./tracked-attempt";
import type { Link } from "./types";

/** How long an unretried throttle, or a caller that went quiet, is remembered. */
const PATIENCE_MS = 30_000;
const PATIENCE_WITHOUT_HINT_MS = 120_000;
/** Latecomers of a parallel burst arrive in this first share of a wait; a hasty client goes on past it. */
const OPENING_SHARE = 0.75;
const LEAST_RETURN_SLACK_MS = 2000;
const MOST_CLAIMS = 1000;

export interface Placement {
  /** The throttled attempt that this request retries. */
  retries?: TrackedAttempt;
  link?: Link;
  /** The throttled attempt whose wait this request came in, whether or not it is blamed for that. */
  during?: TrackedAttempt;
}

/** A throttle whose retry may turn out to have been another caller's first attempt. */
interface Claim {
  throttled: TrackedAttempt;
  /** Timing alone may clear it; otherwise it takes a counter or an id. */
  doubtful: boolean;
}

const NEW_CALL: Placement = {};
const waitOf = (attempt: TrackedAttempt): Wait => attempt.wait!;

/**
 * All calls that send one and the same request. Nothing on the wire says which of them a request belongs to, so this
 * counts callers: each is in flight, waiting out a throttle, or idle. A request goes to the caller that accuses the
 * client least, and is early only when every caller that could have sent it was still waiting.
 */
export class IdenticalCalls {
  readonly key: string;
  /** When the judge will next look at this group. */
  wakeAt = Infinity;
  #inFlight = 0;
  #waiting: TrackedAttempt[] = [];
  #lastAnswerAt = -Infinity;
  #parallel = false;
  #history: History | undefined;
  #openingEndsAt = -Infinity;
  #lastDeadline = -Infinity;

  constructor(key: string) {
    this.key = key;
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** When something here can next be concluded or forgotten; `undefined` when nothing is left to remember. */
  get expiresAt(): number | undefined {
    let earliest = Infinity;
    for (const throttled of this.#waiting) earliest = Math.min(earliest, givenUpAt(waitOf(throttled)));
    if (earliest < Infinity || this.#inFlight > 0) return earliest;
    if (!this.#parallel && !this.#history?.claims.length) return undefined;
    return Math.max(this.#lastAnswerAt, this.#lastDeadline) + PATIENCE_MS;
  }

  place(request: TrackedAttempt, toleranceMs: number): Placement {
    this.#parallel ||= this.#inFlight > 0 || request.since < this.#lastAnswerAt;
    this.#inFlight++;
    if (request.counter) this.#past.announcesRetries = true;
    const placement = this.#choose(request, toleranceMs);
    request.amongParallel = this.#parallel;
    if (placement.retries?.outcome === "waiting")
      this.#waiting.splice(this.#waiting.indexOf(placement.retries), 1);
    return placement;
  }

  /** The caller is free again. `failed`: its SDK may retry, though it was not throttled. */
  answered(at: number, failed: boolean): void {
    this.leave(at);
    if (!this.#parallel) return;
    this.#past.idleSince.push(at);
    if (failed) this.#past.failures++;
  }

  leave(at: number): void {
    this.#inFlight--;
    this.#lastAnswerAt = Math.max(this.#lastAnswerAt, at);
  }

  wait(throttled: TrackedAttempt): void {
    const { at, deadline } = waitOf(throttled);
    if (at >= this.#lastDeadline) this.#openingEndsAt = at + (deadline - at) * OPENING_SHARE;
    this.#lastDeadline = Math.max(this.#lastDeadline, deadline);
    if (this.#waiting.length === 0) this.#waiting = [throttled];
    else this.#waiting.push(throttled);
  }

  /** Removes and returns the throttles that will not be retried any more. */
  abandon(isOver: (wait: Wait) => boolean): TrackedAttempt[] {
    const over = this.#waiting.filter((throttled) => isOver(waitOf(throttled)));
    if (over.length > 0) this.#waiting = this.#waiting.filter((throttled) => !isOver(waitOf(throttled)));
    return over;
  }

  get #past(): History {
    return (this.#history ??= new History());
  }

  #choose(request: TrackedAttempt, toleranceMs: number): Placement {
    if (this.#waiting.length === 0 && !this.#history) return NEW_CALL;
    const isDue = (throttled: TrackedAttempt): boolean =>
      request.at >= waitOf(throttled).deadline - toleranceMs;
    const sentAt = request.counter ? request.at : request.since;
    // A request that was under way before a throttle could be read is not its retry.
    const readable = this.#waiting.filter((throttled) => waitOf(throttled).at <= sentAt);

    const sameId =
      request.callId === undefined ? [] : readable.filter(({ callId }) => callId === request.callId);
    if (sameId.length > 0) return this.#confirm(sameId.find(isDue) ?? sameId[0]!, isDue);
    const idClaim = request.callId && this.#reclaim(({ throttled }) => throttled.callId === request.callId);
    if (idClaim) return this.#confirm(idClaim, isDue);
    if (request.counter) return this.#chooseByCounter(request, readable, isDue);

    const due = readable.filter(isDue);
    const retried = (isHintedAll(due) && due.find(onConnectionOf(request))) || due[0];
    if (retried && !(wouldAccuse(request, retried) && this.#takeIdle(request))) {
      this.#claim(retried, request, false);
      return { retries: retried, link: "inferred" };
    }
    if (retried) return NEW_CALL;

    const cleared = this.#clearLatecomer(request, isDue);
    if (cleared) return { retries: cleared, link: "inferred" };
    if (this.#takeIdle(request) || readable.length === 0) return this.#excuse(request, readable);
    return this.#blame(request, readable);
  }

  #chooseByCounter(request: TrackedAttempt, readable: TrackedAttempt[], isDue: IsDue): Placement {
    const precedes = ({ counter = 0 }: TrackedAttempt): boolean => counter === request.counter! - 1;
    const preceding = readable.filter(precedes);
    const onTime =
      preceding.find(isDue) ?? this.#reclaim(({ throttled }) => precedes(throttled) && isDue(throttled));
    if (onTime) return this.#confirm(onTime, isDue);
    if (this.#past.failures > 0) {
      this.#past.failures--;
      this.#takeIdle(request);
      return NEW_CALL;
    }
    const throttled = likeliest(request, preceding) ?? (this.#parallel ? undefined : readable[0]);
    return throttled ? this.#confirm(throttled, isDue) : NEW_CALL;
  }

  #confirm(throttled: TrackedAttempt, isDue: IsDue): Placement {
    return { retries: throttled, link: "confirmed", during: isDue(throttled) ? undefined : throttled };
  }

  #blame(request: TrackedAttempt, readable: TrackedAttempt[]): Placement {
    const throttled = likeliest(request, readable)!;
    if (request.at > this.#openingEndsAt) this.#past.provenHasty();
    this.#claim(throttled, request, !this.#past.hasty);
    return { retries: throttled, link: "inferred", during: throttled };
  }

  /** Another caller may have sent it. If the throttled one never comes back, it did not. */
  #excuse(request: TrackedAttempt, readable: TrackedAttempt[]): Placement {
    const announcesFirstAttempt = request.counter === 0 && this.#history?.announcesRetries;
    const unsuspected = announcesFirstAttempt ? undefined : readable.find(({ suspect }) => !suspect);
    if (unsuspected) unsuspected.suspect = request;
    return { during: readable.at(-1) };
  }

  /** One more request than callers, and on time: what was blamed as the retry was a new caller's first attempt. */
  #clearLatecomer(request: TrackedAttempt, isDue: IsDue): TrackedAttempt | undefined {
    if (this.#history?.hasty) return undefined;
    return this.#reclaim(({ throttled, doubtful }) => {
      if (!doubtful || !isDue(throttled)) return false;
      const { at, deadline } = waitOf(throttled);
      if (request.at > this.#lastDeadline + Math.max(LEAST_RETURN_SLACK_MS, deadline - at)) return false;
      const pair = [throttled, throttled.next!];
      return (
        this.#parallel || (pair[0]!.connection !== pair[1]!.connection && pair.some(onConnectionOf(request)))
      );
    });
  }

  #claim(throttled: TrackedAttempt, by: TrackedAttempt, doubtful: boolean): void {
    const canBeDisproved = by.counter === 0 || by.callId !== throttled.callId;
    if (!doubtful && !canBeDisproved) return;
    if (this.#past.claims.push({ throttled, doubtful }) > MOST_CLAIMS) this.#past.claims.shift();
  }

  #reclaim(fits: (claim: Claim) => boolean): TrackedAttempt | undefined {
    const claims = this.#history?.claims ?? [];
    const index = claims.findIndex(fits);
    if (index < 0) return undefined;
    this.#parallel = true;
    return claims.splice(index, 1)[0]!.throttled;
  }

  #takeIdle(request: TrackedAttempt): boolean {
    const idleSince = this.#history?.idleSince ?? [];
    while (idleSince.length > 0 && idleSince[0]! < request.at - PATIENCE_MS) idleSince.shift();
    if (idleSince.length === 0 || idleSince[0]! > request.since) return false;
    idleSince.shift();
    return true;
  }
}

/** What only a group with parallel callers or doubtful retries needs; most groups are one request. */
class History {
  readonly idleSince: number[] = [];
  claims: Claim[] = [];
  failures = 0;
  announcesRetries = false;
  hasty = false;

  provenHasty(): void {
    if (!this.hasty) this.claims = this.claims.filter(({ throttled }) => throttled.next?.counter === 0);
    this.hasty = true;
  }
}

type IsDue = (throttled: TrackedAttempt) => boolean;

const isHintedAll = (attempts: TrackedAttempt[]): boolean => attempts.every(({ wait }) => isHinted(wait!));

const onConnectionOf =
  ({ connection }: TrackedAttempt) =>
  (other: TrackedAttempt): boolean =>
    connection !== undefined && other.connection === connection;

/** With no deadline to miss, a link can still count towards a storm or a futile retry. */
function wouldAccuse(request: TrackedAttempt, throttled: TrackedAttempt): boolean {
  const wait = waitOf(throttled);
  return wait.throttle.kind === "permanent" || (!isHinted(wait) && request.since - wait.at < NEAR_INSTANT_MS);
}

/** Of throttles that are all still running: the one just received by a client that does not wait, or the one nearly over. */
function likeliest(request: TrackedAttempt, running: TrackedAttempt[]): TrackedAttempt | undefined {
  const latest = running.findLast(onConnectionOf(request)) ?? running.at(-1);
  if (!latest) return undefined;
  const soonest = running.reduce((best, other) =>
    waitOf(other).deadline < waitOf(best).deadline ? other : best,
  );
  return request.since - waitOf(latest).at < waitOf(soonest).deadline - request.at ? latest : soonest;
}

export function givenUpAt(wait: Wait): number {
  if (!isHinted(wait)) return wait.at + PATIENCE_WITHOUT_HINT_MS;
  return wait.deadline + PATIENCE_MS + 2 * (wait.deadline - wait.at);
}
