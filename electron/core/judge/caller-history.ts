import type { Dispute } from "./dispute";
import type { TrackedAttempt } from "./tracked-attempt";

const MOST_CLAIMS = 1000;

/** A throttle whose retry may turn out to have been another caller's first attempt. */
export interface Claim {
  throttled: TrackedAttempt;
  /** Timing alone may clear it; otherwise it takes a counter or an id. */
  doubtful: boolean;
}

/** What the callers of one request have shown of themselves. Most requests are sent once and never need this. */
export class CallerHistory {
  /** Answers that an SDK may retry though they were no throttle. */
  failures = 0;
  /** An attempt counter has gone above 0, so a 0 is a first attempt. */
  announcesRetries = false;
  /** When a parallel caller first came back on time. */
  firstWaitedAt = Infinity;
  /** When a caller first, and last, sent the request again after an ordinary answer. */
  firstRepeatAt = Infinity;
  lastRepeatAt = -Infinity;
  /** Timing alone has blamed a request. The first time opens a dispute. */
  blamed = false;
  dispute: Dispute | undefined;
  #hasty = false;
  #claims: Claim[] = [];
  readonly #idleSince: number[] = [];

  /** A retry was early beyond doubt, so timing clears nothing any more. */
  get hasty(): boolean {
    return this.#hasty;
  }

  /** The callers have waited properly, so what is ambiguous goes in their favour. */
  get trusted(): boolean {
    return this.firstWaitedAt < Infinity && !this.#hasty;
  }

  get hasClaims(): boolean {
    return this.#claims.length > 0;
  }

  proveHasty(): void {
    this.#hasty = true;
  }

  trust(since: number): void {
    this.#hasty = false;
    this.#claims = [];
    this.firstWaitedAt = Math.min(this.firstWaitedAt, since);
  }

  claim(throttled: TrackedAttempt, doubtful: boolean): void {
    if (this.#claims.push({ throttled, doubtful }) > MOST_CLAIMS) this.#claims.shift();
  }

  findClaim(fits: (throttled: TrackedAttempt) => boolean): TrackedAttempt | undefined {
    return this.#claims.find(({ throttled }) => fits(throttled))?.throttled;
  }

  reclaim(fits: (claim: Claim) => boolean): TrackedAttempt | undefined {
    const index = this.#claims.findIndex(fits);
    return index < 0 ? undefined : this.#claims.splice(index, 1)[0]!.throttled;
  }

  becameIdle(at: number): void {
    this.#idleSince.push(at);
  }

  /** Gives the request to a caller that was free to send it, if one became idle after `notBefore`. */
  takeIdle({ at, since }: TrackedAttempt, notBefore: number): boolean {
    const idleSince = this.#idleSince;
    while (idleSince.length > 0 && idleSince[0]! < notBefore) idleSince.shift();
    if (idleSince.length === 0 || idleSince[0]! > since) return false;
    idleSince.shift();
    this.firstRepeatAt = Math.min(this.firstRepeatAt, at);
    this.lastRepeatAt = at;
    return true;
  }
}
