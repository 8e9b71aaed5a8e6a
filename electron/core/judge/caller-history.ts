import type { Ruling } from "./hearing/hearing";
import type { TrackedAttempt } from "./tracked-attempt";

const MOST_CLAIMS = 1000;

/** What the callers of one request have shown of themselves. Most requests are sent once and never need this. */
export class CallerHistory {
  /** There is more than one. */
  parallel = false;
  /** Answers that an SDK may retry though they were no throttle. */
  failures = 0;
  /** An attempt counter has gone above 0, so a 0 is a first attempt. */
  announcesRetries = false;
  /** A hearing has withdrawn accusations against them, so timing alone makes no more. */
  isCleared = false;
  /** The pause that a hearing found them to keep, short of the deadline. */
  rhythm: Ruling["rhythm"];
  #isConvicted = false;
  #recess = 0;
  #nextRecess = 0;
  readonly #idleSince: number[] = [];
  /** Throttles whose retry may turn out to have been another caller's first attempt. */
  readonly #claims: TrackedAttempt[] = [];

  get hasClaims(): boolean {
    return this.#claims.length > 0;
  }

  /** Whether a dispute opens a hearing. Each recess is twice as long as the last, so endless traffic is heard a few times only. */
  isHeard(isBlamed: boolean): boolean {
    return !this.#isConvicted && (isBlamed || this.#recess-- <= 0);
  }

  closeHearing(size: number, isConvicted: boolean): void {
    this.#isConvicted = isConvicted;
    this.#recess = this.#nextRecess;
    this.#nextRecess = 2 * this.#nextRecess + size;
  }

  heed({ client, moves, rhythm }: Ruling): void {
    if (client === "hasty") [this.isCleared, this.rhythm] = [false, rhythm ?? this.rhythm];
    else if (moves.size > 0) [this.isCleared, this.parallel, this.rhythm] = [true, true, undefined];
  }

  claim(throttled: TrackedAttempt): void {
    if (this.#claims.push(throttled) > MOST_CLAIMS) this.#claims.shift();
  }

  findClaim(fits: (throttled: TrackedAttempt) => boolean): TrackedAttempt | undefined {
    return this.#claims.find((throttled) => throttled.next && fits(throttled));
  }

  reclaim(fits: (throttled: TrackedAttempt) => boolean): TrackedAttempt | undefined {
    const throttled = this.findClaim(fits);
    if (!throttled) return undefined;
    this.#claims.splice(this.#claims.indexOf(throttled), 1);
    this.parallel = true;
    return throttled;
  }

  becameIdle(at: number, failed: boolean): void {
    this.#idleSince.push(at);
    if (failed) this.failures++;
  }

  /** Gives the request to a caller that was free to send it, if one became idle after `notBefore`. */
  takeIdle({ since }: TrackedAttempt, notBefore: number): boolean {
    const idleSince = this.#idleSince;
    while (idleSince.length > 0 && idleSince[0]! < notBefore) idleSince.shift();
    if (idleSince.length === 0 || idleSince[0]! > since) return false;
    idleSince.shift();
    return true;
  }
}
