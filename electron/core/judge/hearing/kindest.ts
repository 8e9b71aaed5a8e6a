import { NEAR_INSTANT_MS } from "../rules";
import { isDue, isHinted, type TrackedAttempt, type Wait } from "../tracked-attempt";
import type { Links, Traffic } from "./traffic";

/** Until the app ends, a slow caller may come back this long after its deadline: some waits, and some seconds. */
const SLOWEST = { waits: 2, ms: 5000 };

const JITTER = { ms: 1100, share: 0.25 };

function retriesIn(links: Links, { requests }: Traffic): (attempt: TrackedAttempt) => boolean {
  const heard = new Set(requests);
  return (attempt) => (heard.has(attempt) ? links.has(attempt) : attempt.previous !== undefined);
}

/** Gives each request to a throttle that is over: first attempts before retries, which may have been their call's last. */
export function kindestLinks(traffic: Traffic): Links {
  const links: Links = new Map();
  const isRetry = retriesIn(links, traffic);
  const throttles = traffic.answered
    .filter(({ wait }) => wait)
    .sort((a, b) => a.wait!.deadline - b.wait!.deadline);
  const [firstAttempts, retries]: [TrackedAttempt[], TrackedAttempt[]] = [[], []];
  let next = 0;
  for (const request of traffic.requests) {
    for (let over; (over = throttles[next]); next++) {
      // An imported file can give a request and its own answer one time.
      if (over.exchange >= request.exchange && over.wait!.at >= request.at) break;
      const pauseMs = request.since - over.wait!.at;
      if (
        !isDue(request, over, traffic.toleranceMs) ||
        pauseMs < (isHinted(over.wait!) ? 0 : NEAR_INSTANT_MS)
      )
        break;
      (isRetry(over) ? retries : firstAttempts).push(over);
    }
    const throttled = firstAttempts.shift() ?? retries.shift();
    if (throttled) links.set(request, throttled);
  }
  return links;
}

/** The throttled first attempts that these links leave unretried: `late` ones are past their deadline, `gone` ones long past it. */
export function absentees(links: Links, traffic: Traffic): { late: number; gone: number } {
  const { answered, endsAt, appEnded } = traffic;
  const isRetry = retriesIn(links, traffic);
  const retried = new Set(links.values());
  const waits = answered.flatMap((attempt) =>
    attempt.wait?.throttle.kind === "retryable" && !retried.has(attempt) && !isRetry(attempt)
      ? [attempt.wait]
      : [],
  );
  const count = (slackMs: (wait: Wait) => number): number =>
    waits.filter((wait) => appEnded || endsAt >= wait.deadline + slackMs(wait)).length;
  return {
    late: count(() => 0),
    gone: count(({ at, deadline }) => SLOWEST.waits * (deadline - at) + SLOWEST.ms),
  };
}

/** Whether each first retry came within ordinary jitter of its deadline. Later ones may back off further. */
export function arePunctual(links: Links): boolean {
  return [...links].every(([{ since }, throttled]) => {
    const { at, deadline } = throttled.wait!;
    return links.has(throttled) || since - deadline <= JITTER.ms + JITTER.share * (deadline - at);
  });
}
