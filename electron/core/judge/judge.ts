import FlatQueue from "flatqueue";
import { BusyMap } from "../busy-map";
import type {
  EndEvent,
  Identity,
  RequestEvent,
  ResponseEvent,
  SessionEvent,
  StopEvent,
} from "../session/events";
import type { Settings } from "../settings";
import { AttemptLedger } from "./attempt-ledger";
import { describeAttempt, explainFindings } from "./explain";
import { Court } from "./hearing/court";
import type { Ending, Ruling } from "./hearing/hearing";
import { IdenticalCalls } from "./identical-calls";
import { JitterWatch } from "./jitter-watch";
import { coolsItsScope, ScopeWatch } from "./scope-watch";
import { givenUpAt, isDue, isHinted, TrackedAttempt, type Wait } from "./tracked-attempt";
import type { Attempt, Finding, Severity } from "./types";

type JudgeSettings = Pick<Settings, "toleranceMs" | "maxRetries">;

/** When a capture stops, a client whose deadline passed this recently may be about to retry. */
const STOP_GRACE_MS = 5000;
const LINGERING_GROUPS = 32;

interface InFlight {
  attempt: TrackedAttempt;
  identity: Identity;
  calls: IdenticalCalls;
  /** The throttle that still stands against this request. */
  heldBy: Wait | undefined;
}

interface OpenExchange {
  request: RequestEvent;
  /** The request itself, then its batch items. Empty while its body is still arriving. */
  parts: InFlight[];
  response?: ResponseEvent;
}

const routeOf = ({ method, url, credential = "", range = "" }: Identity): string =>
  `${method} ${url} ${credential}${range}`;
const keyOf = (identity: Identity): string => routeOf(identity) + (identity.bodyHash ?? "");

/** A pure fold from a session's events to attempts and findings. */
export class Judge {
  readonly #ledger: AttemptLedger;
  #scopes = new ScopeWatch();
  readonly #open = new BusyMap<number, OpenExchange>();
  readonly #calls = new BusyMap<string, IdenticalCalls>();
  /** Throttled calls with a body, by their key without it, to know a retry that lost its body. */
  readonly #withBody = new Map<string, IdenticalCalls>();
  readonly #silent: IdenticalCalls[] = [];
  readonly #jitter = new JitterWatch();
  readonly #court = new Court();
  readonly #wakeUps = new FlatQueue<IdenticalCalls>();
  #toleranceMs: number;

  constructor(settings: JudgeSettings, onChange: (attemptId: number) => void = () => {}) {
    this.#toleranceMs = settings.toleranceMs;
    this.#ledger = new AttemptLedger(settings.maxRetries, onChange);
  }

  apply(event: SessionEvent): void {
    this.#advance(event.at);
    if (event.type === "request") this.#request(event);
    else if (event.type === "response" || event.type === "end") this.#answer(event);
    else if (event.type === "stop") this.#stop(event);
    else if (event.type === "reset") this.#reset(event.at);
    else if (event.type === "upload") {
      const exchange = this.#open.get(event.id);
      if (exchange?.parts.length === 0)
        this.#request({ ...exchange.request, bodyHash: event.bodyHash, uploading: undefined });
    } else if (event.type === "settings") {
      this.#toleranceMs = event.settings.toleranceMs;
      this.#ledger.maxRetries = event.settings.maxRetries;
    }
  }

  /** The throttle that an unanswered request, or one of its items, came too early for or retries in vain. */
  heldBy(exchange: number, item?: string): Wait | undefined {
    return this.#open.get(exchange)?.parts.find(({ attempt }) => attempt.item === item)?.heldBy;
  }

  /** When time alone can next change a conclusion. */
  get wakeAt(): number {
    return this.#wakeUps.peekValue() ?? Infinity;
  }

  get counts(): Readonly<Record<Severity, number>> {
    return this.#ledger.counts;
  }

  get waiting(): number {
    return this.#ledger.waiting;
  }

  get attemptCount(): number {
    return this.#ledger.attempts.length;
  }

  attempt(id: number): Attempt {
    return describeAttempt(this.#ledger.attempts[id]!);
  }

  findings(): Finding[] {
    return this.#ledger.attempts
      .filter(({ rules }) => rules.length > 0)
      .sort((a, b) => a.at - b.at)
      .flatMap(explainFindings);
  }

  #request(request: RequestEvent): void {
    const parts = request.uploading ? [] : [this.#place(new TrackedAttempt(request), request)];
    for (const item of request.items ?? []) parts.push(this.#place(new TrackedAttempt(request, item), item));
    this.#open.set(request.id, { request, parts });
  }

  #place(attempt: TrackedAttempt, identity: Identity): InFlight {
    const calls = this.#callsFor(identity);
    const { retries, link, during, heir } = calls.place(attempt, this.#toleranceMs);
    if (retries) {
      const displaced = retries.next;
      this.#ledger.link(retries, attempt, link!, during !== undefined);
      if (heir) this.#ledger.link(heir, displaced!, "inferred", true);
      this.#scopes.retried(attempt);
      const excused = this.#jitter.retried(attempt);
      if (excused) this.#ledger.excuse(excused);
    } else if (!during && attempt.item === undefined) this.#scopes.begin(attempt, this.#toleranceMs);
    if (attempt.evidence) this.#ledger.review(attempt);
    const permanent = retries?.wait?.throttle.kind === "permanent" ? retries : undefined;
    return { attempt, identity, calls, heldBy: (during ?? permanent)?.wait };
  }

  #hear(calls: IdenticalCalls, now: number, ending: Ending): void {
    calls.hear(this.#court, now, ending, (ruling) => this.#carryOut(ruling));
  }

  #carryOut({ client, moves, intrusion }: Ruling): void {
    for (const request of [...moves.keys()].reverse()) {
      if (client === "patient") request.amongParallel = request.jittered = true;
      this.#ledger.unlink(request);
    }
    for (const [request, throttled] of moves)
      if (throttled)
        this.#ledger.link(throttled, request, "inferred", !isDue(request, throttled, this.#toleranceMs));
    if (!intrusion) return;
    const { request, throttled, isDoubtful } = intrusion;
    if (isDoubtful) request.mayRetry = throttled;
    else if (coolsItsScope(throttled)) request.evidence = { cooldownOf: throttled };
    this.#ledger.review(request);
  }

  #callsFor(identity: Identity): IdenticalCalls {
    const key = keyOf(identity);
    const hadBody =
      this.#withBody.size > 0 && identity.bodyHash === undefined ? this.#withBody.get(key) : undefined;
    let calls = this.#calls.get(key);
    if (hadBody?.hasWaiting && calls?.expiresAt === undefined) return hadBody;
    if (!calls) this.#calls.set(key, (calls = new IdenticalCalls(key)));
    return calls;
  }

  #answer(event: ResponseEvent | EndEvent): void {
    const exchange = this.#open.get(event.id);
    if (!exchange) return;
    if (event.type === "response") exchange.response = event;
    if (event.type === "response" && event.undecided) return;
    this.#open.delete(event.id);
    const { response } = exchange;
    const failed = !response || response.status === 0 || response.status >= 400 || event.error !== undefined;
    for (const part of exchange.parts) {
      const { attempt, calls } = part;
      const throttle = event.throttles?.find(({ item }) => item === attempt.item);
      if (throttle && response) {
        const { at, fault, enforcedUntil } = response;
        const status = throttle.itemStatus ?? response.status;
        attempt.wait = { throttle, status, at, deadline: at + (throttle.waitMs ?? 0), fault, enforcedUntil };
        this.#beginWait(part, attempt.wait);
      } else {
        calls.answered(attempt, response?.at ?? event.at, failed);
        if (!failed) this.#scopes.succeeded(attempt, response);
        this.#ledger.conclude(attempt, failed ? "failed" : "succeeded");
      }
      this.#schedule(calls);
    }
  }

  #beginWait({ attempt, identity, calls }: InFlight, { at, throttle }: Wait): void {
    calls.leave(at);
    const retryCalls = throttle.retryAs ? this.#callsFor(throttle.retryAs) : calls;
    retryCalls.wait(attempt);
    if (retryCalls !== calls) this.#schedule(retryCalls);
    else if (identity.bodyHash !== undefined) this.#withBody.set(routeOf(identity), calls);
    this.#scopes.throttled(attempt);
    this.#ledger.conclude(attempt, "waiting");
  }

  #schedule(calls: IdenticalCalls, now = -Infinity): void {
    const { expiresAt } = calls;
    if (expiresAt === undefined) this.#linger(calls);
    else if (expiresAt <= now) this.#forget(calls);
    else if (expiresAt < calls.wakeAt) {
      calls.wakeAt = expiresAt;
      this.#wakeUps.push(calls, expiresAt);
    }
  }

  /** What a caller did before it was throttled tells how it goes on, so the last few silent groups are kept. */
  #linger(calls: IdenticalCalls): void {
    calls.lingering++;
    if (this.#silent.push(calls) <= LINGERING_GROUPS) return;
    const oldest = this.#silent.shift()!;
    if (--oldest.lingering === 0 && oldest.expiresAt === undefined) this.#forget(oldest);
  }

  #forget(calls: IdenticalCalls): void {
    if (this.#calls.get(calls.key) === calls) this.#calls.delete(calls.key);
  }

  #advance(now: number): void {
    if (this.wakeAt > now) return;
    while (this.wakeAt <= now) {
      const calls = this.#wakeUps.pop()!;
      calls.wakeAt = Infinity;
      this.#hear(calls, now, "none");
      this.#abandon(calls, (wait) => givenUpAt(wait) <= now);
      this.#schedule(calls, now);
    }
    if (this.#wakeUps.length === 0) this.#withBody.clear();
  }

  #reset(at: number): void {
    for (const calls of this.#calls.values()) {
      this.#hear(calls, at, "capture");
      this.#abandon(calls, () => true);
      calls.forgetRecent();
    }
    this.#scopes = new ScopeWatch();
  }

  #stop({ at, appEnded }: StopEvent): void {
    const isOver = (wait: Wait): boolean =>
      appEnded ||
      wait.throttle.kind === "permanent" ||
      at > wait.deadline + STOP_GRACE_MS * (isHinted(wait) ? 1 : 4);
    for (const calls of this.#calls.values()) {
      this.#hear(calls, at, appEnded ? "app" : "capture");
      this.#abandon(calls, isOver);
    }
  }

  #abandon(calls: IdenticalCalls, isOver: (wait: Wait) => boolean): void {
    for (const throttled of calls.abandon(isOver)) this.#ledger.conclude(throttled, "gave-up");
  }
}
