import { CallerHistory } from "./caller-history";
import type { Court } from "./hearing/court";
import { Hearing, type Ending, type Ruling } from "./hearing/hearing";
import { NEW_CALL, placeAmong, type Placement } from "./placement";
import { givenUpAt, PATIENCE_MS, type TrackedAttempt, type Wait } from "./tracked-attempt";

/** How many of the requests before a dispute its hearing is told of. */
const RECENT = 100;

/**
 * All calls that send one and the same request. Nothing on the wire may say which of them a request belongs to, so each
 * is placed as it comes, and a hearing goes over the doubtful ones once later traffic has shown more.
 */
export class IdenticalCalls {
  readonly key: string;
  /** When the judge will next look at this group. */
  wakeAt = Infinity;
  /** How often it is in the judge's list of groups that lately fell silent. */
  lingering = 0;
  #inFlight = 0;
  #waiting: TrackedAttempt[] = [];
  #recent: TrackedAttempt[] | undefined;
  #history: CallerHistory | undefined;
  #hearing: Hearing | undefined;
  #lastAnswerAt = -Infinity;
  #lastDeadline = -Infinity;

  constructor(key: string) {
    this.key = key;
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** When something here can next be concluded or forgotten; `undefined` when nothing is left to remember. */
  get expiresAt(): number | undefined {
    let earliest = this.#hearing?.nextSittingAt ?? Infinity;
    for (const { wait } of this.#waiting) earliest = Math.min(earliest, givenUpAt(wait!));
    if (earliest < Infinity || this.#inFlight > 0) return earliest;
    if (!this.#history?.parallel && !this.#history?.hasClaims) return undefined;
    return Math.max(this.#lastAnswerAt, this.#lastDeadline) + PATIENCE_MS;
  }

  place(request: TrackedAttempt, toleranceMs: number): Placement {
    const overlaps = this.#inFlight > 0 || request.since < this.#lastAnswerAt;
    if (overlaps) this.#past.parallel = true;
    if (request.counter) this.#past.announcesRetries = true;
    const isFirst = !this.hasWaiting && !this.#history;
    const placement = isFirst ? NEW_CALL : placeAmong(this.#waiting, this.#past, request, toleranceMs);
    const { retries, link, during, heir, disputed } = placement;
    request.amongParallel = this.#history?.parallel ?? false;
    if (disputed && !this.#hearing && this.#past.isHeard(retries !== undefined && during !== undefined))
      this.#openHearing(disputed, toleranceMs);
    if (link === "confirmed") this.#hearing = this.#recent = undefined;
    else this.#remember(request);
    this.#hearing?.requested(request, overlaps, during);
    this.#inFlight++;
    const settled = heir ?? retries;
    if (settled?.outcome === "waiting") this.#waiting.splice(this.#waiting.indexOf(settled), 1);
    return placement;
  }

  /** The caller is free again. `failed`: its SDK may retry, though it was not throttled. */
  answered(attempt: TrackedAttempt, at: number, failed: boolean): void {
    this.leave(at);
    attempt.answeredAt = at;
    this.#hearing?.answered(attempt);
    if (this.#history?.parallel) this.#history.becameIdle(at, failed);
  }

  leave(at: number): void {
    this.#inFlight--;
    this.#lastAnswerAt = Math.max(this.#lastAnswerAt, at);
  }

  wait(throttled: TrackedAttempt): void {
    this.#lastDeadline = Math.max(this.#lastDeadline, throttled.wait!.deadline);
    if (this.#waiting.length === 0) this.#waiting = [throttled];
    else this.#waiting.push(throttled);
    this.#hearing?.answered(throttled);
  }

  /** Lets the hearing sit, if it is time, and has `carryOut` apply its ruling to the ledger. */
  hear(court: Court, now: number, ending: Ending, carryOut: (ruling: Ruling) => void): void {
    const hearing = this.#hearing;
    if (!hearing || (ending === "none" && now < hearing.nextSittingAt)) return;
    const ruling = hearing.sit(court, now, ending);
    if (hearing.isClosed) {
      this.#hearing = undefined;
      this.#past.closeHearing(hearing.size, ruling?.client === "hasty");
    }
    if (!ruling) return;
    this.#past.heed(ruling);
    carryOut(ruling);
    if (ruling.moves.size > 0)
      this.#waiting = hearing.throttles.filter(({ outcome }) => outcome === "waiting");
  }

  /** Removes and returns the throttles that will not be retried any more. */
  abandon(isOver: (wait: Wait) => boolean): TrackedAttempt[] {
    const over = this.#waiting.filter(({ wait }) => isOver(wait!));
    if (over.length > 0) this.#waiting = this.#waiting.filter(({ wait }) => !isOver(wait!));
    return over;
  }

  /** Waits that were lifted must not come up in a later hearing. */
  forgetRecent(): void {
    this.#recent = undefined;
  }

  get #past(): CallerHistory {
    return (this.#history ??= new CallerHistory());
  }

  #remember(request: TrackedAttempt): void {
    if (!this.#recent) this.#recent = [request];
    else if (this.#recent.push(request) > 2 * RECENT) this.#recent = this.#recent.slice(RECENT);
  }

  #openHearing(disputed: TrackedAttempt, toleranceMs: number): void {
    const { parallel, isCleared } = this.#past;
    const prelude = this.#recent?.slice(-RECENT).filter(({ at }) => at > disputed.at - PATIENCE_MS) ?? [];
    this.#hearing = new Hearing({
      disputed,
      prelude,
      waiting: this.#waiting,
      parallel,
      wasCleared: isCleared,
      toleranceMs,
    });
  }
}
