import { Judge } from "../../../electron/core/judge/judge";

const ANSWER_MS = 10;

/** Tells the judge a story. Each request is answered 10 ms after it arrives, unless `answeredAt` says otherwise. */
export class Dialogue {
  events = [];
  #requests = 0;

  send(at, { answeredAt = at + ANSWER_MS, response, ...request } = {}) {
    const id = this.#requests++;
    const base = { method: "GET", url: "https://api.test/a", headers: [], preset: "p", scope: "s" };
    this.events.push({ type: "request", id, at, ...base, ...request });
    this.events.push({
      type: "response",
      id,
      at: answeredAt,
      status: 200,
      source: "offline",
      size: 0,
      ...response,
    });
    return this;
  }

  /** A request whose 429 is written exactly at `at`. */
  throttled(at, throttle, request = {}) {
    const response = { status: 429, source: "injected", throttles: [{ kind: "retryable", ...throttle }] };
    return this.send(at - ANSWER_MS, { response, ...request });
  }

  judge(stop = { appEnded: true }) {
    const judge = new Judge({ toleranceMs: 25, maxRetries: 10 });
    const events = this.events.toSorted((a, b) => a.at - b.at);
    for (const event of events) judge.apply(event);
    judge.apply({ type: "stop", at: events.at(-1).at + 1, ...stop });
    return judge;
  }

  findings(stop) {
    return this.judge(stop).findings();
  }

  rules(stop) {
    return this.findings(stop).map(({ rule }) => rule);
  }
}

export const story = () => new Dialogue();
export const asks = (seconds, more) => ({
  waitMs: seconds * 1000,
  signal: `retry-after: ${seconds}`,
  ...more,
});
