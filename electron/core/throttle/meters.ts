import type { Limit } from "../presets/schema";

/** One budget of one limit. Times are on the session's clock. */
export interface Meter {
  remaining(now: number): number;
  /** When a request of this cost can next pass; `undefined` when that does not depend on time. */
  roomAt(cost: number, now: number): number | undefined;
  fullAt(now: number): number;
  /** A negative cost is a refund. */
  take(cost: number, now: number): void;
}

export function createMeter({ kind, size, seconds }: Pick<Limit, "kind" | "size" | "seconds">): Meter {
  if (kind === "concurrency") return new Concurrency(size);
  return kind === "bucket" ? new TokenBucket(size, seconds * 1000) : new FixedWindow(size, seconds * 1000);
}

/** Opens at the first request, and at the first one after it has run out. */
class FixedWindow implements Meter {
  readonly #size: number;
  readonly #lengthMs: number;
  #used = 0;
  #endsAt = -Infinity;

  constructor(size: number, lengthMs: number) {
    this.#size = size;
    this.#lengthMs = lengthMs;
  }

  remaining(now: number): number {
    return now >= this.#endsAt ? this.#size : this.#size - this.#used;
  }

  roomAt(_cost: number, now: number): number {
    return this.fullAt(now);
  }

  fullAt(now: number): number {
    return now >= this.#endsAt ? now + this.#lengthMs : this.#endsAt;
  }

  take(cost: number, now: number): void {
    this.#used = clamp(this.#size - this.remaining(now) + cost, this.#size);
    this.#endsAt = this.fullAt(now);
  }
}

class TokenBucket implements Meter {
  readonly #size: number;
  readonly #msPerToken: number;
  #tokens: number;
  #at = 0;

  constructor(size: number, refillMs: number) {
    this.#size = size;
    this.#tokens = size;
    this.#msPerToken = refillMs / size;
  }

  remaining(now: number): number {
    return Math.min(this.#size, this.#tokens + (now - this.#at) / this.#msPerToken);
  }

  roomAt(cost: number, now: number): number {
    return now + Math.max(0, cost - this.remaining(now)) * this.#msPerToken;
  }

  fullAt(now: number): number {
    return this.roomAt(this.#size, now);
  }

  take(cost: number, now: number): void {
    this.#tokens = clamp(this.remaining(now) - cost, this.#size);
    this.#at = now;
  }
}

class Concurrency implements Meter {
  #free: number;

  constructor(size: number) {
    this.#free = size;
  }

  remaining(): number {
    return this.#free;
  }

  roomAt(): undefined {
    return undefined;
  }

  fullAt(now: number): number {
    return now;
  }

  take(cost: number): void {
    this.#free -= cost;
  }
}

const clamp = (value: number, size: number): number => Math.min(size, Math.max(0, value));
