import type { ResponseEvent } from "../session/events";
import { NEAR_INSTANT_MS } from "./rules";
import type { TrackedAttempt } from "./tracked-attempt";

const LOCKSTEP_CALLS = 3;
const LOCKSTEP_SPREAD_MS = 20;

interface Scope {
  cooling?: TrackedAttempt;
  /** One warning covers the throttles that the same wait brings after it. */
  warnedUntil: number;
  spent?: { name: string; exchange: number; sentAt: number; at: number; until: number };
  lockstep: TrackedAttempt[];
  lockstepNoted: boolean;
}

/** A redirect, a body too large or one item of a batch says nothing about other requests. */
export function coolsItsScope({ wait, scope }: TrackedAttempt): boolean {
  const { throttle, status } = wait!;
  return (
    scope !== "" && !!throttle.waitMs && !throttle.retryAs && throttle.item === undefined && status !== 413
  );
}

/** Follows what different calls that share a throttle do to each other. */
export class ScopeWatch {
  readonly #scopes = new Map<string, Scope>();
  /** When the last two successes were answered, the later one first. */
  #successes: [number, number] = [-Infinity, -Infinity];

  throttled(attempt: TrackedAttempt): void {
    if (!coolsItsScope(attempt)) return;
    const { deadline, at } = attempt.wait!;
    const scope = this.#scope(attempt);
    if (at >= scope.warnedUntil && !(scope.cooling && scope.cooling.wait!.deadline >= deadline))
      scope.cooling = attempt;
  }

  succeeded(attempt: TrackedAttempt, { budgets, at }: ResponseEvent): void {
    this.#successes[1] = this.#successes[0];
    this.#successes[0] = at;
    const spent = budgets?.find(({ blockedMs }) => blockedMs);
    if (!spent) return;
    this.#scope(attempt).spent = {
      name: spent.name,
      exchange: attempt.exchange,
      sentAt: attempt.at,
      at,
      until: at + spent.blockedMs!,
    };
  }

  /** For a request that retries nothing. */
  begin(attempt: TrackedAttempt, toleranceMs: number): void {
    const scope = this.#scopes.get(attempt.scope);
    if (!scope || attempt.scope === "") return;
    // A worker that has just had its own success sends on before the client has read the answer next to it.
    const within = (at: number, until: number, sideBySide: boolean): boolean =>
      attempt.since >= at + (sideBySide ? NEAR_INSTANT_MS : 0) && attempt.at < until - toleranceMs;
    const [lastSuccess, successBefore] = this.#successes;
    const { cooling, spent } = scope;
    if (cooling && within(cooling.wait!.at, cooling.wait!.deadline, lastSuccess > cooling.at)) {
      attempt.evidence = { cooldownOf: cooling };
      scope.warnedUntil = cooling.wait!.deadline;
      scope.cooling = undefined;
    } else if (spent && within(spent.at, spent.until, successBefore > spent.sentAt)) {
      attempt.evidence = { budget: spent };
      scope.spent = undefined;
    }
  }

  retried(attempt: TrackedAttempt): void {
    if (attempt.early || attempt.gap < NEAR_INSTANT_MS) return;
    const scope = this.#scope(attempt);
    if (scope.lockstepNoted) return;
    const together = ({ at, gap }: TrackedAttempt): boolean =>
      attempt.at - at < NEAR_INSTANT_MS && Math.abs(attempt.gap - gap) < LOCKSTEP_SPREAD_MS;
    // Among many jittered retries some land together by chance; in lockstep, they do one after another.
    scope.lockstep = scope.lockstep.every(together) ? [...scope.lockstep, attempt] : [attempt];
    if (scope.lockstep.length < LOCKSTEP_CALLS) return;
    attempt.evidence = { lockstep: scope.lockstep.length };
    scope.lockstepNoted = true;
  }

  #scope({ scope: key }: TrackedAttempt): Scope {
    let scope = this.#scopes.get(key);
    if (!scope)
      this.#scopes.set(key, (scope = { warnedUntil: -Infinity, lockstep: [], lockstepNoted: false }));
    return scope;
  }
}
