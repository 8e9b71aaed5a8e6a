import { INSTANT_MS, NEAR_INSTANT_MS, unhintedGaps } from "./rules";
import type { TrackedAttempt } from "./tracked-attempt";

const CLEARLY_A_PAUSE_MS = 160;
const MOST_STORMS = 100;

/**
 * Among many calls with full jitter, a few draw short pauses several times running. Others then show the jitter: a
 * short pause followed by a long one, which a client without a delay never makes. Each of those excuses one storm.
 */
export class JitterWatch {
  readonly #scopes = new Map<string, { witnesses: number; storms: TrackedAttempt[] }>();

  /** Returns the retry that completed a storm, if this one shows that to have been chance. */
  retried(retry: TrackedAttempt): TrackedAttempt | undefined {
    const [before = 0, last = 0] = unhintedGaps(retry, 2);
    const isWitness = before >= INSTANT_MS && before < NEAR_INSTANT_MS && last >= CLEARLY_A_PAUSE_MS;
    const isStorm = retry.stormed && !retry.previous!.stormed && !retry.jittered;
    if (!isWitness && !isStorm) return undefined;
    const scope = this.#scopes.get(retry.scope) ?? { witnesses: 0, storms: [] };
    this.#scopes.set(retry.scope, scope);
    if (isWitness) scope.witnesses++;
    else if (scope.storms.length < MOST_STORMS) scope.storms.push(retry);
    if (scope.witnesses === 0 || scope.storms.length === 0) return undefined;
    scope.witnesses--;
    return scope.storms.pop();
  }
}
