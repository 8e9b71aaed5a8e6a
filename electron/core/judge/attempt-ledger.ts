import { rulesBroken, stormGaps } from "./rules";
import type { TrackedAttempt } from "./tracked-attempt";
import { RULES, type Attempt, type Link, type Rule, type Severity } from "./types";

/** The attempts that the judge has something to say about: their calls, outcomes and broken rules, with totals. */
export class AttemptLedger {
  readonly attempts: TrackedAttempt[] = [];
  readonly counts: Record<Severity, number> = { violation: 0, warning: 0, note: 0 };
  waiting = 0;
  maxRetries: number;
  readonly #onChange: (id: number) => void;
  /** Nearly all attempts break one of a few sets of rules, so they share the lists. */
  readonly #ruleSets = new Map<string, Rule[]>();

  constructor(maxRetries: number, onChange: (id: number) => void) {
    this.maxRetries = maxRetries;
    this.#onChange = onChange;
  }

  /** Makes `retry` the next attempt of a call. One that was taken for it before becomes a call of its own. */
  link(throttled: TrackedAttempt, retry: TrackedAttempt, link: Link, early: boolean): void {
    const displaced = throttled.next;
    throttled.next = retry;

    Object.assign(retry, { previous: throttled, link, early });
    this.conclude(throttled, "retried");
    this.#reviewFrom(retry);
    if (displaced) this.unlink(displaced);
  }

  /** Makes `retry` a call of its own, which leaves the throttle before it waiting. */
  unlink(retry: TrackedAttempt): void {
    const { previous } = retry;
    if (previous?.next === retry) {
      previous.next = undefined;
      this.conclude(previous, "waiting");
    }
    Object.assign(retry, { previous: undefined, link: undefined, early: false });
    if (previous) this.#reviewFrom(retry);
  }

  /** Takes a retry's short pauses for jitter. */
  excuse(retry: TrackedAttempt): void {
    retry.jittered = true;
    this.#reviewFrom(retry);
  }

  conclude(attempt: TrackedAttempt, outcome: Attempt["outcome"]): void {
    this.waiting += isWaiting(attempt, outcome) - isWaiting(attempt, attempt.outcome);
    attempt.outcome = outcome;
    if (attempt.id >= 0 || attempt.wait) this.review(attempt);
  }

  review(attempt: TrackedAttempt): void {
    if (attempt.id < 0) attempt.id = this.attempts.push(attempt) - 1;
    const { previous } = attempt;
    attempt.call = previous ? previous.call : attempt.id;
    attempt.number = previous ? previous.number + 1 : 1;
    attempt.jittered ||= previous?.jittered ?? false;
    attempt.stormed = previous !== undefined && (previous.stormed || stormGaps(attempt) !== undefined);
    const rules = rulesBroken(attempt, this.maxRetries);
    if (rules.length > 0 || attempt.rules.length > 0) {
      for (const rule of attempt.rules) this.counts[RULES[rule]]--;
      for (const rule of rules) this.counts[RULES[rule]]++;
      const key = rules.join();
      if (!this.#ruleSets.has(key)) this.#ruleSets.set(key, rules);
      attempt.rules = this.#ruleSets.get(key)!;
    }
    this.#onChange(attempt.id);
  }

  #reviewFrom(first: TrackedAttempt): void {
    for (let attempt: TrackedAttempt | undefined = first; attempt; attempt = attempt.next)
      this.review(attempt);
  }
}

function isWaiting({ wait }: TrackedAttempt, outcome: Attempt["outcome"]): number {
  return outcome === "waiting" && wait?.throttle.kind === "retryable" ? 1 : 0;
}
