import { NEAR_INSTANT_MS } from "../rules";
import { givenUpAt, isBlamed, isHinted, PATIENCE_MS, type TrackedAttempt } from "../tracked-attempt";
import type { Court } from "./court";
import { gatherEvidence, type Evidence } from "./evidence";
import type { Retrying } from "./habits";
import { answerTime, earlyIn, type Links, type Traffic } from "./traffic";

/** Natural logarithms of odds: what settles a hearing early, and the credit of a client that was cleared before. */
const ODDS = { settled: 15, credit: 8 };
/** With `enough` requests a hearing closes as soon as it can, and with `most` at once. */
const REQUESTS = { enough: 200, most: 20_000 };
const SITTING_GAP_MS = { first: 150, firstWithoutHint: 2000, least: 1000, most: 10_000 };

/** What has ended, if a sitting is the last for that reason. */
export type Ending = "none" | "capture" | "app";

export interface Ruling {
  client: "patient" | "hasty";
  /** The pause of a hasty client that keeps time. */
  rhythm?: Retrying;
  /** The requests that belong to another call, each with the throttle that it retries, if any. */
  moves: Map<TrackedAttempt, TrackedAttempt | undefined>;
  /** Of a patient client: a request that came during a wait, and whether it is as likely a retry. */
  intrusion?: { request: TrackedAttempt; throttled: TrackedAttempt; isDoubtful: boolean };
}

interface Dispute {
  /** The throttle whose wait was broken into. */
  disputed: TrackedAttempt;
  /** The requests that led up to that, and all throttles that were open. */
  prelude: TrackedAttempt[];
  waiting: TrackedAttempt[];
  parallel: boolean;
  wasCleared: boolean;
  toleranceMs: number;
}

/**
 * Identical requests around one that came during a wait. That may be a hasty retry or another caller's first
 * attempt, and only what follows can tell: patient callers each come back, while a hasty one answers every throttle.
 */
export class Hearing {
  nextSittingAt: number;
  isClosed = false;
  readonly #requests: TrackedAttempt[];
  readonly #answered: TrackedAttempt[] = [];
  readonly #disputed: TrackedAttempt;
  readonly #preludeSize: number;
  readonly #credit: number;
  readonly #toleranceMs: number;
  /** Requests that came when every throttle was still running, with the latest of those. */
  readonly #intrusions: [TrackedAttempt, TrackedAttempt][] = [];
  readonly #withdrawn: Links = new Map();
  #parallel: boolean;
  #quietAt = -Infinity;
  #hasPaused = false;
  #ruled: Ruling["client"] | undefined;

  constructor({ disputed, prelude, waiting, parallel, wasCleared, toleranceMs }: Dispute) {
    this.#requests = prelude;
    this.#preludeSize = prelude.length;
    this.#disputed = disputed;
    this.#parallel = parallel;
    this.#credit = wasCleared ? ODDS.credit : 0;
    this.#toleranceMs = toleranceMs;
    const wait = disputed.wait!;
    this.nextSittingAt =
      wait.deadline + (isHinted(wait) ? SITTING_GAP_MS.first : SITTING_GAP_MS.firstWithoutHint);
    const answered = new Set(waiting);
    for (const request of prelude) {
      if (request.previous) answered.add(request.previous);
      // A redirected request waits among the requests for its new address.
      if (request.wait ? !request.wait.throttle.retryAs : request.answeredAt !== undefined)
        answered.add(request);
    }
    for (const attempt of [...answered].sort((a, b) => answerTime(a) - answerTime(b))) this.answered(attempt);
  }

  get size(): number {
    return this.#requests.length;
  }

  get throttles(): TrackedAttempt[] {
    return this.#answered.filter(({ wait }) => wait);
  }

  /** `overlaps`: another of these requests was under way. */
  requested(request: TrackedAttempt, overlaps: boolean, during: TrackedAttempt | undefined): void {
    this.#requests.push(request);
    this.#parallel ||= overlaps;
    if (during) this.#intrusions.push([request, during]);
    if (this.size >= REQUESTS.most) this.nextSittingAt = request.at;
  }

  answered(attempt: TrackedAttempt): void {
    this.#answered.push(attempt);
    this.#quietAt = Math.max(this.#quietAt, (attempt.wait?.deadline ?? answerTime(attempt)) + PATIENCE_MS);
  }

  /** `undefined`: it is too soon to say. */
  sit(court: Court, now: number, ending: Ending): Ruling | undefined {
    const wait = this.#disputed.wait!;
    const isOver = ending !== "none" || now >= this.#quietAt;
    const hasEnough = this.size >= REQUESTS.enough && now >= givenUpAt(wait);
    const evidence = gatherEvidence(this.#traffic(now, ending), court, {
      isOver: isOver || (hasEnough && this.#ruled === "hasty"),
      mayPause: !this.#hasPaused,
    });
    this.#hasPaused ||= evidence.tookLong ?? false;
    const [odds, proof] = [evidence.odds - this.#credit, evidence.proof - this.#credit];
    // A client that counts its attempts settles the matter with its first retry.
    const mayAnnounce = this.#disputed.counter !== undefined;
    // Parallel callers that are slow to come back can look hasty for a while.
    const isSettled =
      !mayAnnounce &&
      (evidence.rhythm
        ? proof > (evidence.tookLong ? 0 : ODDS.settled)
        : proof > ODDS.settled && !this.#parallel);
    this.isClosed = isOver || isSettled || hasEnough || this.size >= REQUESTS.most;
    const gapMs = Math.max(2 * (now - wait.deadline), wait.deadline - wait.at, SITTING_GAP_MS.least);
    this.nextSittingAt = now + Math.min(gapMs, SITTING_GAP_MS.most);
    if (this.isClosed) court.record(proof > 0);
    if (proof > 0)
      return this.isClosed || (this.#ruled !== "patient" && !mayAnnounce)
        ? this.#convict(evidence)
        : undefined;
    return this.isClosed || (odds < 0 && !evidence.awaitsReturns)
      ? this.#acquit(evidence, odds > 0)
      : undefined;
  }

  #traffic(now: number, ending: Ending): Traffic {
    return {
      requests: this.#requests.toSorted((a, b) => a.since - b.since),
      answered: this.#answered,
      intruder: this.#requests[this.#preludeSize]!,
      disputed: this.#disputed,
      withdrawn: this.#withdrawn,
      parallel: this.#parallel,
      toleranceMs: this.#toleranceMs,
      endsAt: now,
      appEnded: ending === "app",
    };
  }

  #convict({ hastyLinks, rhythm }: Evidence): Ruling {
    const links = hastyLinks();
    this.#withdrawn.clear();
    const blamed = this.#requests.filter(({ early }) => early).length;
    const found = earlyIn(links, this.#toleranceMs).length;
    const isBetter = this.#ruled === "patient" || found > (rhythm ? 0 : blamed);
    this.#ruled = "hasty";
    return { client: "hasty", rhythm, moves: isBetter ? this.#movesTo(links) : new Map() };
  }

  #acquit({ patientLinks, hastyLinks }: Evidence, isDoubtful: boolean): Ruling {
    this.#ruled = "patient";
    const links = patientLinks();
    const blamed = this.#requests.filter(isBlamed);
    for (const request of blamed) if (request.early) this.#withdrawn.set(request, request.previous!);
    const moves = blamed.length > 0 ? this.#movesTo(links) : new Map();
    if (!this.isClosed) return { client: "patient", moves };
    // Among parallel callers, a request that all but crossed the throttle was sent before its client had read that.
    const graceMs = this.#parallel ? NEAR_INSTANT_MS : 0;
    const suspects = isDoubtful
      ? [...earlyIn(hastyLinks(), this.#toleranceMs), ...this.#intrusions]
      : this.#intrusions.filter(
          ([request, { wait }]) => !links.has(request) && request.since - wait!.at >= graceMs,
        );
    const [request, throttled] = suspects[0] ?? [];
    return { client: "patient", moves, intrusion: request && { request, throttled: throttled!, isDoubtful } };
  }

  #movesTo(links: Links): Ruling["moves"] {
    const moved = this.#requests.filter((request) => request.previous !== links.get(request));
    return new Map(moved.map((request) => [request, links.get(request)]));
  }
}
