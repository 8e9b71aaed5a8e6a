import { NEAR_INSTANT_MS } from "../rules";
import { isDue, type TrackedAttempt } from "../tracked-attempt";

/** What the callers of one request did. */
export interface Traffic {
  /** In the order in which they were sent. */
  requests: TrackedAttempt[];
  /** In the order in which they were answered, with throttled attempts from before `requests`. */
  answered: TrackedAttempt[];
  /** The first request that came during a wait, and the throttle that stated that wait. */
  intruder: TrackedAttempt;
  disputed: TrackedAttempt;
  /** Links that were made as requests came, and withdrawn at an earlier sitting. */
  withdrawn: Links;
  /** Two of the callers have been under way at once. */
  parallel: boolean;
  toleranceMs: number;
  /** When the record ends. `appEnded`: a caller that has not come back by then gave up, or was cut short. */
  endsAt: number;
  appEnded: boolean;
}

/** Each retry with the throttled attempt that it continues. Any other request begins a call. */
export type Links = Map<TrackedAttempt, TrackedAttempt>;

export const answerTime = ({ wait, answeredAt }: TrackedAttempt): number => wait?.at ?? answeredAt!;

/** `links`, and for the requests from `start` on that they leave out, the links that those have now. */
export function withStanding(links: Links, { requests }: Traffic, start = 0): Links {
  const all = new Map(links);
  const taken = new Set(links.values());
  for (const request of requests.slice(start))
    if (request.previous && !all.has(request) && !taken.has(request.previous))
      all.set(request, request.previous);
  return all;
}

export function earlyIn(
  links: Links,
  toleranceMs: number,
): [retry: TrackedAttempt, throttled: TrackedAttempt][] {
  return [...links].filter(([retry, throttled]) => !isDue(retry, throttled, toleranceMs));
}

/** The traffic as it stood after this many requests. */
export function openingOf(traffic: Traffic, count: number): Traffic {
  const endsAt = traffic.requests[count]?.since;
  if (endsAt === undefined) return traffic;
  const answered = traffic.answered.filter((attempt) => answerTime(attempt) <= endsAt);
  return { ...traffic, answered, requests: traffic.requests.slice(0, count), endsAt, appEnded: false };
}

/** Whether any request after the intruder can be the return of the caller whose wait it broke into. */
export function someoneCameBack({ requests, intruder, disputed, toleranceMs }: Traffic): boolean {
  const last = requests.at(-1)!;
  return (
    last !== intruder &&
    isDue(last, disputed, toleranceMs) &&
    last.since - disputed.wait!.at >= NEAR_INSTANT_MS
  );
}
