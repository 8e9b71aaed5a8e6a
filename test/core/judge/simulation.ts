import FlatQueue from "flatqueue";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { mersenne } from "pure-rand/generator/mersenne";
import { Judge } from "../../../electron/core/judge/judge";
import { staggerOf } from "../../../electron/core/throttle/stagger";

const LATENCY_MS = 50;

/**
 * Plays callers against a throttling server on a simulated clock, and returns the judge with the true number of
 * early retries. `pause(askedMs, random, attempt)` is the client's whole retry policy. Connections are shared at random, so
 * they identify nobody. `goesOn`: a caller that gives up sits out the wait and makes its next call. Without `waitMs`,
 * throttles state no wait.
 */
export function simulate({
  seed,
  callers,
  calls,
  identical,
  counts,
  failureRate,
  waitMs,
  startSpreadMs,
  staggerMs,
  thinkMs,
  retries,
  pause,
  busyMs = 30,
  goesOn = false,
}) {
  const generator = mersenne(seed);
  const random = () => uniformFloat64(generator);
  const judge = new Judge({ toleranceMs: 25, maxRetries: 10 });
  const agenda = new FlatQueue();
  let [now, requests, early] = [0, 0, 0];
  const later = (ms, work) => agenda.push(work, now + ms);

  function send(caller, call, attempt, since) {
    const id = requests++;
    const url = identical ? "https://api.test/" : `https://api.test/${caller}/${call}`;
    const connection = Math.floor(random() * callers);
    judge.apply({
      type: "request",
      id,
      at: now,
      since,
      connection,
      method: "GET",
      url,
      scope: "s",
      counter: counts ? attempt : undefined,
    });
    const held = judge.heldBy(id)?.enforcedUntil;
    const enforced = held > now + 25;
    const throttled = enforced || random() < failureRate;
    later(LATENCY_MS + (enforced ? staggerOf(id, LATENCY_MS) : 0), () => {
      const asked = enforced ? Math.max(1000, Math.ceil((held - now) / 1000) * 1000) : waitMs;
      const throttle = {
        status: 429,
        throttles: [{ kind: "retryable", waitMs: asked }],
        enforcedUntil: enforced ? held : now + asked,
      };
      judge.apply({ type: "response", id, at: now, status: 200, size: 0, ...(throttled && throttle) });
      const readMs = random() * busyMs;
      if (throttled && attempt < retries) {
        const gap = readMs + pause(asked, random, attempt);
        if (gap < asked - 25) early++;
        later(gap, () => send(caller, call, attempt + 1));
      } else if (call + 1 < calls && (!throttled || goesOn))
        later(readMs + (throttled ? (asked ?? 1000) : 0) + random() * thinkMs, () =>
          send(caller, call + 1, 0),
        );
    });
  }

  for (let caller = 0; caller < callers; caller++) {
    // The first two overlap, as in any real burst.
    const connectedAt = staggerMs ? caller * staggerMs : random() * (caller < 2 ? 20 : startSpreadMs);
    later(connectedAt + random() * busyMs * 0.8, () => send(caller, 0, 0, connectedAt));
  }
  while (agenda.length > 0) {
    now = agenda.peekValue();
    agenda.pop()();
  }
  judge.apply({ type: "stop", at: now, appEnded: true });
  return { judge, early };
}
