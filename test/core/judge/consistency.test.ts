import fc from "fast-check";
import { expect, test } from "vitest";
import { oneOf, runs } from "./clients";
import { story } from "./dialogue";

const throttle = fc.record({
  kind: oneOf("retryable", "retryable", "retryable", "permanent"),
  waitMs: oneOf(undefined, 0, 20, 1000, 1000, 3000, 1e12),
  retryAs: oneOf(undefined, undefined, undefined, { method: "GET", url: "https://api.test/a" }),
});

const exchange = fc.record({
  afterMs: oneOf(0, 0, 3, 60, 310, 1000, 1040, 2500, 45_000),
  takesMs: oneOf(0, 0, 10, 50, 700),
  connectingMs: oneOf(undefined, undefined, 30, 400),
  url: oneOf("https://api.test/a", "https://api.test/a", "https://api.test/a", "https://api.test/b"),
  counter: oneOf(...Array(12), 0, 1),
  status: oneOf(200, 500),
  throttle: fc.option(throttle, { nil: undefined, freq: 3 }),
});

test("whatever the traffic, each retry continues an earlier throttle of its own, and the totals are the findings'", () => {
  const holds = (exchanges, appEnded) => {
    const dialogue = story();
    let at = 500;
    for (const { afterMs, takesMs, connectingMs, status, throttle, ...request } of exchanges) {
      at += afterMs;
      const response = throttle ? { status: 429, throttles: [throttle] } : { status };
      dialogue.send(at, {
        ...request,
        since: connectingMs && at - connectingMs,
        answeredAt: at + takesMs,
        response,
      });
    }
    const judge = dialogue.judge({ appEnded });
    const attempts = Array.from({ length: judge.attemptCount }, (_, id) => judge.attempt(id));
    const retries = attempts.filter(({ retry }) => retry);
    expect(new Set(retries.map(({ retry }) => retry.of)).size).toBe(retries.length);
    for (const { retry, at, call, number } of retries) {
      expect(attempts[retry.of]).toMatchObject({ call, number: number - 1, outcome: "retried" });
      expect(attempts[retry.of].throttle.at).toBeLessThanOrEqual(at);
    }
    expect(attempts.filter(({ outcome }) => outcome === "retried").length).toBe(retries.length);
    if (appEnded) expect(judge.waiting).toBe(0);
    const { violation, warning, note } = judge.counts;
    expect(violation + warning + note).toBe(judge.findings().length);
  };
  fc.assert(fc.property(fc.array(exchange, { minLength: 2, maxLength: 14 }), fc.boolean(), holds), runs(200));
});
