import { CallerHistory, type Claim } from "./caller-history";
import { Dispute, type Returns } from "./dispute";
import { INSTANT_MS, NEAR_INSTANT_MS } from "./rules";
import { givenUpAt, isHinted, PATIENCE_MS, type TrackedAttempt, type Wait } from "./tracked-attempt";
import type { Link } from "./types";

/** Latecomers of a parallel burst arrive in this first share of a wait; a hasty client goes on past it. */
const OPENING_SHARE = 0.75;
/** A burst is over after this much silence. A caller that must first connect can be later than one that need not. */
const BURST_GAP_MS = { keptAlive: 250, connecting: 750 };
/** How long after the last deadline a retry can still clear an accusation: this, or as many waits. */
const RETURN_SLACK = { ms: 6000, waits: 3 };

export interface Placement {
  /** The throttled attempt that this request retries. */
  retries?: TrackedAttempt;
  link?: Link;
  /** The throttled attempt whose wait this request came in, whether or not it is blamed for that. */
  during?: TrackedAttempt;
  /** The throttled attempt that takes over the early retry which `retries` had. */
  heir?: TrackedAttempt;
}

/** A new reading of requests that were placed before. Those that are not among `returns` are first attempts. */
export interface Acquittal {
  requests: TrackedAttempt[];
  returns: Returns;
}

type AttemptTest = (attempt: TrackedAttempt) => boolean;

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
  #parallel = false;
  #history: CallerHistory | undefined;
  #lastAnswerAt = -Infinity;
  #lastSucceeded = false;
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
    if (!this.#parallel && !this.#history?.hasClaims && !this.#history?.dispute) return undefined;
    return Math.max(this.#lastAnswerAt, this.#lastDeadline) + PATIENCE_MS;
  }

  place(request: TrackedAttempt, toleranceMs: number): Placement {
    this.#parallel ||= this.#inFlight > 0 || request.since < this.#lastAnswerAt;
    if (request.counter) this.#past.announcesRetries = true;
    const placement = this.#choose(request, toleranceMs);
    const { retries, during, heir } = placement;
    const dispute = this.#history?.dispute;
    dispute?.add({ request, pauseMs: request.since - this.#lastAnswerAt, afterSuccess: this.#lastSucceeded });
    if (dispute && (dispute.isTooLong || placement.link === "confirmed")) this.#past.dispute = undefined;
    this.#inFlight++;
    request.amongParallel = this.#parallel;
    const settled = heir ?? retries;
    if (settled?.outcome === "waiting") this.#waiting.splice(this.#waiting.indexOf(settled), 1);
    if (retries && !during && this.#parallel)
      this.#past.firstWaitedAt = Math.min(this.#past.firstWaitedAt, request.at);
    return placement;
  }

  /** The caller is free again. `failed`: its SDK may retry, though it was not throttled. */
  answered(at: number, failed: boolean): void {
    this.leave(at);
    this.#lastSucceeded = !failed;
    if (!this.#parallel) return;
    this.#past.becameIdle(at);
    if (failed) this.#past.failures++;
  }

  leave(at: number): void {
    this.#inFlight--;
    this.#lastSucceeded = false;
    this.#lastAnswerAt = Math.max(this.#lastAnswerAt, at);
  }

  wait(throttled: TrackedAttempt): void {
    const { at, deadline } = waitOf(throttled);
    if (at >= this.#lastDeadline) this.#openingEndsAt = at + (deadline - at) * OPENING_SHARE;
    this.#lastDeadline = Math.max(this.#lastDeadline, deadline);
    if (this.#waiting.length === 0) this.#waiting = [throttled];
    else this.#waiting.push(throttled);
    this.#history?.dispute?.throttles.push(throttled);
  }

  /** Whether the requests that were blamed have turned out to be patient callers. `isOver`: no more will come. */
  acquit(isOver: boolean): Acquittal | undefined {
    const dispute = this.#history?.dispute;
    if (!dispute) return undefined;
    const returns = isOver ? dispute.completeReturns() : dispute.punctualReturns();
    if (returns || isOver) this.#past.dispute = undefined;
    if (!returns) return undefined;
    const retried = new Set(returns.values());
    this.#waiting = dispute.throttles
      .filter((throttled) => !retried.has(throttled))
      .sort((a, b) => waitOf(a).at - waitOf(b).at);
    this.#parallel = true;
    this.#past.trust(dispute.requests[0]!.at);
    return { requests: dispute.requests, returns };
  }

  /** Removes and returns the throttles that will not be retried any more. */
  abandon(isOver: (wait: Wait) => boolean): TrackedAttempt[] {
    const over = this.#waiting.filter((throttled) => isOver(waitOf(throttled)));
    if (over.length > 0) this.#waiting = this.#waiting.filter((throttled) => !isOver(waitOf(throttled)));
    return over;
  }

  /** The request that was an abandoned throttle's retry after all, unless its caller may just have run out of retries. */
  culpritFor({ suspect, at }: TrackedAttempt): TrackedAttempt | undefined {
    if (!suspect || suspect.previous) return undefined;
    const { trusted, firstWaitedAt, lastRepeatAt } = this.#past;
    return trusted && Math.max(at, lastRepeatAt) >= firstWaitedAt ? undefined : suspect;
  }

  get #past(): CallerHistory {
    return (this.#history ??= new CallerHistory());
  }

  #choose(request: TrackedAttempt, toleranceMs: number): Placement {
    if (this.#waiting.length === 0 && !this.#history) return NEW_CALL;
    const isDue: AttemptTest = (throttled) => request.at >= waitOf(throttled).deadline - toleranceMs;
    const sentAt = request.counter ? request.at : request.since;
    // A request that was under way before a throttle could be read is not its retry.
    const readable = this.#waiting.filter((throttled) => waitOf(throttled).at <= sentAt);
    return (
      this.#byId(request, readable, isDue) ??
      this.#byCounter(request, readable, isDue) ??
      this.#byTiming(request, readable, isDue, toleranceMs)
    );
  }

  #byId({ callId }: TrackedAttempt, readable: TrackedAttempt[], isDue: AttemptTest): Placement | undefined {
    if (callId === undefined) return undefined;
    const same = readable.filter((throttled) => throttled.callId === callId);
    const throttled =
      same.find(isDue) ?? same[0] ?? this.#reclaim((claim) => claim.throttled.callId === callId);
    return throttled && confirmed(throttled, isDue);
  }

  #byCounter(request: TrackedAttempt, readable: TrackedAttempt[], isDue: AttemptTest): Placement | undefined {
    if (!request.counter) {
      if (request.counter !== 0 || !this.#parallel || !this.#history?.announcesRetries) return undefined;
      this.#takeIdle(request);
      return { during: readable.findLast((throttled) => !isDue(throttled)) };
    }
    const precedes: AttemptTest = ({ counter = 0 }) => counter === request.counter! - 1;
    const preceding = readable.filter(precedes);
    const onTime =
      preceding.find(isDue) ?? this.#reclaim(({ throttled }) => precedes(throttled) && isDue(throttled));
    if (onTime) return confirmed(onTime, isDue);
    if (this.#past.failures > 0) {
      this.#past.failures--;
      this.#takeIdle(request);
      return { during: readable.findLast((throttled) => !isDue(throttled)) };
    }
    const throttled = likeliest(request, preceding) ?? (this.#parallel ? undefined : readable[0]);
    return throttled ? confirmed(throttled, isDue) : NEW_CALL;
  }

  #byTiming(
    request: TrackedAttempt,
    readable: TrackedAttempt[],
    isDue: AttemptTest,
    toleranceMs: number,
  ): Placement {
    const due = readable.filter(isDue);
    // Without a hint the oldest throttle gives the longest gap; with one, any that is due will do.
    const own = due.every(({ wait }) => isHinted(wait!)) ? due.find(onConnectionOf(request)) : undefined;
    // A throttle of a later round may be some caller's last, so the first round's are settled before it.
    const waiting = own?.previous
      ? (due.find(({ suspect, previous }) => suspect && !previous) ?? own)
      : (own ?? due[0]);
    const isOlder: AttemptTest = ({ wait }) =>
      !waiting ||
      (this.#parallel &&
        ((waiting.previous !== undefined && !waiting.early) || waiting.at > wait!.deadline - toleranceMs));
    const retries =
      this.#clearLatecomer(request, (throttled) => isDue(throttled) && isOlder(throttled)) ?? waiting;
    if (retries) {
      if (retries === waiting && wouldAccuse(request, retries) && this.#takeIdle(request)) return NEW_CALL;
      if (canBeDisproved(retries, request)) this.#past.claim(retries, false);
      return { retries, link: "inferred" };
    }
    if (!this.#takeIdle(request) && !this.#history?.trusted)
      return readable.length > 0
        ? this.#blame(request, readable, toleranceMs)
        : this.#rematch(request, isDue);
    // Another caller may have sent it. If the throttled one never comes back, it did not.
    const unsuspected = readable.find(({ suspect }) => !suspect);
    if (unsuspected) unsuspected.suspect = request;
    return { during: readable.at(-1) };
  }

  #blame(request: TrackedAttempt, readable: TrackedAttempt[], toleranceMs: number): Placement {
    if (!this.#past.blamed) this.#past.dispute = new Dispute(this.#waiting, toleranceMs);
    this.#past.blamed = true;
    const throttled = likeliest(request, readable)!;
    if (!this.#past.hasty && !this.#mayBeLatecomer(request, throttled)) this.#past.proveHasty();
    if (!this.#past.hasty || this.#parallel || canBeDisproved(throttled, request))
      this.#past.claim(throttled, !this.#past.hasty);
    return { retries: throttled, link: "inferred", during: throttled };
  }

  /** A retry that had to connect is overtaken by later ones, and one of those may have been given its throttle. */
  #rematch(request: TrackedAttempt, isDue: AttemptTest): Placement {
    const oldest = this.#waiting[0];
    const retries =
      oldest &&
      this.#history?.findClaim(
        (throttled) =>
          waitOf(throttled).at <= request.since &&
          !isDue(throttled) &&
          throttled.next!.early &&
          throttled.next!.since >= waitOf(oldest).at &&
          !isDue(oldest),
      );
    if (!retries) return NEW_CALL;
    this.#past.claim(oldest, !this.#past.hasty);
    return { retries, link: "inferred", during: retries, heir: oldest };
  }

  #mayBeLatecomer(request: TrackedAttempt, throttled: TrackedAttempt): boolean {
    const inOpening = request.since <= this.#openingEndsAt;
    if (this.#past.firstRepeatAt < this.#openingEndsAt) {
      // Callers that loop can turn up at any time, but not at one fixed gap after throttle upon throttle.
      const gap = request.since - waitOf(throttled).at;
      const chain = [throttled, throttled.previous, throttled.previous?.previous];
      if (inOpening || !chain.every((retry) => retry?.early && Math.abs(retry.gap - gap) < INSTANT_MS))
        return true;
      // In dense traffic that happens by chance, and then most callers are seen to sit their waits out.
      const sitting = this.#waiting.filter(({ wait }) => request.since - wait!.at > gap + NEAR_INSTANT_MS);
      return sitting.length > chain.length;
    }
    const silenceMs = this.#inFlight > 0 ? 0 : request.since - this.#lastAnswerAt;
    const burstGapMs = request.since < request.at ? BURST_GAP_MS.connecting : BURST_GAP_MS.keptAlive;
    return inOpening && (!this.#parallel || silenceMs < burstGapMs);
  }

  /** One more request than callers, and on time: what was blamed as the retry was a new caller's first attempt. */
  #clearLatecomer(request: TrackedAttempt, fits: AttemptTest): TrackedAttempt | undefined {
    if (this.#history?.hasty) return undefined;
    return this.#reclaim(({ throttled, doubtful }) => {
      if (!doubtful || !fits(throttled)) return false;
      const { at, deadline } = waitOf(throttled);
      if (request.at > this.#lastDeadline + Math.max(RETURN_SLACK.ms, RETURN_SLACK.waits * (deadline - at)))
        return false;
      return this.#parallel || isSecondCaller(throttled, request);
    });
  }

  #reclaim(fits: (claim: Claim) => boolean): TrackedAttempt | undefined {
    const throttled = this.#history?.reclaim(fits);
    if (throttled) this.#parallel = true;
    return throttled;
  }

  #takeIdle(request: TrackedAttempt): boolean {
    return this.#history?.takeIdle(request, request.at - PATIENCE_MS) ?? false;
  }
}

function confirmed(throttled: TrackedAttempt, isDue: AttemptTest): Placement {
  return { retries: throttled, link: "confirmed", during: isDue(throttled) ? undefined : throttled };
}

/** Whether a later counter or id could show that the request was not this throttle's retry. */
function canBeDisproved(throttled: TrackedAttempt, request: TrackedAttempt): boolean {
  return request.counter === 0 || request.callId !== throttled.callId;
}

/** Callers that never overlapped show only by each coming back on a connection that it kept to itself. */
function isSecondCaller(throttled: TrackedAttempt, request: TrackedAttempt): boolean {
  const blamed = throttled.next!;
  const keepsTheRhythm =
    blamed.wait !== undefined && Math.abs(request.since - blamed.wait.at - blamed.gap) < INSTANT_MS;
  return (
    // A pool opens a second connection for an instant retry too, because the first is not yet free.
    blamed.gap >= INSTANT_MS &&
    throttled.connection !== blamed.connection &&
    request.follows === throttled &&
    blamed.next?.connection !== request.connection &&
    !keepsTheRhythm
  );
}

function onConnectionOf({ connection }: TrackedAttempt): AttemptTest {
  return (other) => connection !== undefined && other.connection === connection;
}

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
