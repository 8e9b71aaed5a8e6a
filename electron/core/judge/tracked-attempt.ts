import type { Identity, RequestEvent, Throttle } from "../session/events";
import type { Attempt, Link, Rule } from "./types";

/** A throttle as the judge follows it. */
export interface Wait {
  readonly throttle: Throttle;
  readonly status: number;
  /** Just before the response's head was written. */
  readonly at: number;
  /** Equal to `at` when the throttle stated no wait. */
  readonly deadline: number;
  readonly fault: string | undefined;
  readonly enforcedUntil: number | undefined;
}

/** What the traffic in an attempt's scope showed about it. */
export interface ScopeEvidence {
  cooldownOf?: TrackedAttempt;
  budget?: { name: string; exchange: number; until: number };
  lockstep?: number;
}

const NO_RULES: readonly Rule[] = [];

/** One request, or one item of a batch. Attempts of one call form a chain through `previous` and `next`. */
export class TrackedAttempt {
  /** -1 until there is something to say about it. */
  id = -1;
  readonly exchange: number;
  readonly item: string | undefined;
  readonly at: number;
  readonly method: string;
  readonly url: string;
  readonly scope: string;
  readonly connection: number | undefined;
  readonly counter: number | undefined;
  readonly callId: string | undefined;
  readonly idempotencyKey: string | undefined;
  readonly #connectedAt: number | undefined;
  hasBody: boolean;

  previous: TrackedAttempt | undefined;
  next: TrackedAttempt | undefined;

  call = -1;
  number = 1;
  link: Link | undefined;
  /** Identical calls were running side by side, so which of them this one continues is a guess. */
  amongParallel = false;

  early = false;
  /** This attempt, or an earlier one of its call, completed a run of near-instant retries. */
  stormed = false;
  /** Other calls have shown that its short pauses, and those that follow, may be chance. */
  jittered = false;

  /** Of an attempt that was not throttled. */
  answeredAt: number | undefined;
  wait: Wait | undefined;
  /** The throttle whose wait it came in, if it is about as likely its retry as another caller's request. */
  mayRetry: TrackedAttempt | undefined;
  outcome: Attempt["outcome"] = "pending";
  evidence: ScopeEvidence | undefined;
  rules = NO_RULES;

  constructor(request: RequestEvent, item?: Identity & { item: string }) {
    const { method, url, bodyHash } = item ?? request;
    // The batch's own counter and ids say nothing about one of its items.
    const marks = item ? undefined : request;
    this.exchange = request.id;
    this.item = item?.item;
    this.at = request.at;
    this.method = method;
    this.url = url;
    this.scope = request.scope;
    this.connection = request.connection;
    this.counter = marks?.counter;
    this.callId = marks?.callId;
    this.idempotencyKey = marks?.idempotencyKey;
    this.#connectedAt = request.since;
    this.hasBody = bodyHash !== undefined;
  }

  /** The earliest moment at which the client may have decided to send it. */
  get since(): number {
    return this.#connectedAt ?? this.at;
  }

  /** How long the client paused before this retry, without the time spent connecting. */
  get gap(): number {
    return Math.max(0, this.since - (this.previous?.wait?.at ?? -Infinity));
  }
}

export const isHinted = (wait: Wait): boolean => wait.throttle.waitMs !== undefined;

export const isBlamed = ({ early, stormed }: TrackedAttempt): boolean => early || stormed;

export function isDue(request: TrackedAttempt, throttled: TrackedAttempt, toleranceMs: number): boolean {
  return request.at >= throttled.wait!.deadline - toleranceMs;
}

/** How long an unretried throttle, or a caller that went quiet, is remembered. */
export const PATIENCE_MS = 30_000;
const PATIENCE_WITHOUT_HINT_MS = 120_000;

export function givenUpAt(wait: Wait): number {
  if (!isHinted(wait)) return wait.at + PATIENCE_WITHOUT_HINT_MS;
  return wait.deadline + PATIENCE_MS + 2 * (wait.deadline - wait.at);
}
