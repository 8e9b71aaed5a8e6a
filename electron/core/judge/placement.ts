import type { CallerHistory } from "./caller-history";
import { NEAR_INSTANT_MS } from "./rules";
import { isDue, isHinted, PATIENCE_MS, type TrackedAttempt, type Wait } from "./tracked-attempt";
import type { Link } from "./types";

export interface Placement {
  /** The throttled attempt that this request retries. */
  retries?: TrackedAttempt;
  link?: Link;
  /** The throttled attempt whose wait this request came in, whether or not it is blamed for that. */
  during?: TrackedAttempt;
  /** The throttled attempt that takes over the early retry which `retries` had. */
  heir?: TrackedAttempt;
  /** When timing alone placed it: a throttle that it may have retried too soon. */
  disputed?: TrackedAttempt;
}

type AttemptTest = (attempt: TrackedAttempt) => boolean;

interface Arrival {
  request: TrackedAttempt;
  past: CallerHistory;
  waiting: TrackedAttempt[];
  /** A request that was under way before a throttle could be read is not its retry. */
  readable: TrackedAttempt[];
  isOver: AttemptTest;
}

/** Per millisecond: the density of a timer's delay. */
const ON_THE_BEAT = 0.005;

export const NEW_CALL: Placement = {};
const waitOf = (attempt: TrackedAttempt): Wait => attempt.wait!;

/**
 * Gives a request, as it arrives, to the caller that accuses the client least. It is early only when every known
 * caller that could have sent it is still waiting.
 */
export function placeAmong(
  waiting: TrackedAttempt[],
  past: CallerHistory,
  request: TrackedAttempt,
  toleranceMs: number,
): Placement {
  const sentAt = request.counter ? request.at : request.since;
  const arrival: Arrival = {
    request,
    past,
    waiting,
    readable: waiting.filter((throttled) => waitOf(throttled).at <= sentAt),
    isOver: (throttled) => isDue(request, throttled, toleranceMs),
  };
  return byId(arrival) ?? byCounter(arrival) ?? { ...byTiming(arrival), disputed: disputedBy(arrival) };
}

function byId({ request: { callId }, past, readable, isOver }: Arrival): Placement | undefined {
  if (callId === undefined) return undefined;
  const same = readable.filter((throttled) => throttled.callId === callId);
  const throttled = same.find(isOver) ?? same[0] ?? past.reclaim((claimed) => claimed.callId === callId);
  return throttled && confirmed(throttled, isOver);
}

function byCounter({ request, past, readable, isOver }: Arrival): Placement | undefined {
  const asAnotherCall = (): Placement => {
    takeIdle(past, request);
    return { during: readable.findLast((throttled) => !isOver(throttled)) };
  };
  if (!request.counter)
    return request.counter === 0 && past.parallel && past.announcesRetries ? asAnotherCall() : undefined;
  const precedes: AttemptTest = ({ counter = 0 }) => counter === request.counter! - 1;
  const preceding = readable.filter(precedes);
  const onTime =
    preceding.find(isOver) ?? past.reclaim((throttled) => precedes(throttled) && isOver(throttled));
  if (onTime) return confirmed(onTime, isOver);
  if (past.failures > 0) {
    past.failures--;
    return asAnotherCall();
  }
  const throttled = likeliest(request, preceding) ?? (past.parallel ? undefined : readable[0]);
  return throttled ? confirmed(throttled, isOver) : NEW_CALL;
}

function byTiming(arrival: Arrival): Placement {
  const { request, past, readable, isOver } = arrival;
  const isAnotherCaller = (): boolean => takeIdle(past, request) || past.isCleared;
  const echoed = inRhythm(arrival);
  if (echoed) return { retries: echoed, link: "inferred", during: echoed };
  const due = readable.filter(isOver);
  // Without a hint the oldest throttle gives the longest gap; with one, any that is due will do.
  const own = due.every(({ wait }) => isHinted(wait!)) ? due.find(onConnectionOf(request)) : undefined;
  const retries = own ?? due[0];
  if (retries) {
    if (wouldAccuse(request, retries) && isAnotherCaller()) return NEW_CALL;
    if (canBeDisproved(retries, request)) past.claim(retries);
    return { retries, link: "inferred" };
  }
  if (isAnotherCaller()) return { during: readable.at(-1) };
  const throttled = likeliest(request, readable);
  if (!throttled) return rematch(arrival);
  if (past.parallel || canBeDisproved(throttled, request)) past.claim(throttled);
  return { retries: throttled, link: "inferred", during: throttled };
}

/** The running throttle that a client which is known to keep a hasty rhythm would answer just now. */
function inRhythm({
  request,
  past: { rhythm, parallel },
  readable,
  isOver,
}: Arrival): TrackedAttempt | undefined {
  if (!rhythm || !parallel) return undefined;
  return readable.find((throttled) => {
    const { throttle, at } = waitOf(throttled);
    const lastGapMs = throttled.previous ? throttled.gap : 0;
    return (
      !isOver(throttled) &&
      rhythm(throttle.waitMs, throttled.number, lastGapMs).densityAt(request.since - at) > ON_THE_BEAT
    );
  });
}

/** A retry that had to connect is overtaken by later ones, and one of those may have been given its throttle. */
function rematch({ request, past, waiting: [oldest], isOver }: Arrival): Placement {
  if (!oldest || isOver(oldest)) return NEW_CALL;
  const retries = past.findClaim(
    (throttled) =>
      waitOf(throttled).at <= request.since &&
      !isOver(throttled) &&
      throttled.next!.early &&
      throttled.next!.exchange > oldest.exchange &&
      throttled.next!.since >= waitOf(oldest).at,
  );
  if (!retries) return NEW_CALL;
  past.claim(oldest);
  return { retries, link: "inferred", during: retries, heir: oldest };
}

function disputedBy({ request, readable, isOver }: Arrival): TrackedAttempt | undefined {
  return readable.findLast(
    (throttled) =>
      waitOf(throttled).throttle.kind === "retryable" &&
      (!isOver(throttled) || wouldAccuse(request, throttled)),
  );
}

function takeIdle(past: CallerHistory, request: TrackedAttempt): boolean {
  return past.takeIdle(request, request.at - PATIENCE_MS);
}

function confirmed(throttled: TrackedAttempt, isOver: AttemptTest): Placement {
  return { retries: throttled, link: "confirmed", during: isOver(throttled) ? undefined : throttled };
}

/** Whether a later counter or id could show that the request was not this throttle's retry. */
function canBeDisproved(throttled: TrackedAttempt, request: TrackedAttempt): boolean {
  return request.counter === 0 || request.callId !== throttled.callId;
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
