import type { Traffic } from "./traffic";

/** In requests weighed. A pause in the judge is a pause in the proxy, and a stored session must open quickly. */
const EFFORT = { saved: 20_000, perMs: 0.2, perHearing: 15 };

/** What a session's hearings share: a budget, and how those before went. */
export class Court {
  #effort = EFFORT.saved;
  #at = 0;
  #lean = 0;

  get leansHasty(): boolean {
    return this.#lean > 0;
  }

  admits({ requests, answered }: Traffic, endsAt: number): boolean {
    this.#effort = Math.min(EFFORT.saved, this.#effort + (endsAt - this.#at) * EFFORT.perMs);
    this.#at = endsAt;
    const cost = Math.max(requests.length, answered.length) + EFFORT.perHearing;
    if (cost > this.#effort) return false;
    this.#effort -= cost;
    return true;
  }

  record(convicted: boolean): void {
    this.#lean += convicted ? 1 : -1;
  }
}
