import type { Answer } from "../../core/presets/answer";
import type { CompiledPreset } from "../../core/presets/compile";
import { Message } from "../../core/presets/message";
import { SeenRequest } from "../../core/presets/seen-request";
import type { Moment } from "../../core/presets/variables";
import type { ResponseEvent } from "../../core/session/events";
import { BatchDecision } from "../../core/throttle/batch-decision";
import { exposeToBrowsers, preflightAnswer } from "../../core/throttle/cors";
import type { Decision, Injection } from "../../core/throttle/decision";
import { staggerOf } from "../../core/throttle/stagger";
import { isPreflight } from "../../core/throttle/throttler";
import { messageOf } from "../../core/user-error";
import type { AcceptQueue } from "../proxy/accept-queue";
import type { Incoming } from "../proxy/connection";
import { fetchWhole } from "../proxy/fetch-whole";
import { CLIENT_LEFT, forward } from "../proxy/forward";
import { breakOff, sendAnswer, sendText } from "../proxy/responses";
import type { Upstream } from "../proxy/upstream";
import { ExchangeLog } from "./exchange-log";
import type { Recording } from "./recording";
import { hasBody, RequestBody } from "./request-body";
import { UpstreamWatcher } from "./upstream-watcher";

export interface ExchangeContext {
  recording: Recording;
  upstream: Upstream;
  queue: AcceptQueue;
}

/**
 * A request this soon after its connection became usable is what the connection was opened for. A client that was
 * slow to connect is allowed as long again.
 */
const FIRST_FLIGHT_MS = 100;
const BURST_QUIET_MS = 25;
const LONGEST_BURST_HOLD_MS = 1000;

/** One watched request, from its head to the end of its response. */
export class Exchange {
  readonly #context: ExchangeContext;
  readonly #incoming: Incoming;
  readonly #preset: CompiledPreset;
  readonly #arrivedAt = performance.now();
  readonly #opensConnection: boolean;
  #body: RequestBody | undefined;
  #log: ExchangeLog | undefined;
  #decision: Decision | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** From here on, whatever answers the request also records its end. */
  #handedOver = false;

  constructor(context: ExchangeContext, incoming: Incoming, preset: CompiledPreset) {
    const { connection } = incoming;
    this.#context = context;
    this.#incoming = incoming;
    this.#preset = preset;
    const { used, openedAt, readyAt } = connection;
    this.#opensConnection = !used && this.#arrivedAt - readyAt < FIRST_FLIGHT_MS + (readyAt - openedAt);
  }

  begin(): void {
    const { request, response, upgradeHead } = this.#incoming;
    response.on("close", () => this.#closed());
    if (upgradeHead || !hasBody(request)) return this.#step(() => this.#decide());
    this.#body = new RequestBody(
      request,
      this.#context.recording.hash,
      () => this.#step(() => this.#decide()),
      () => this.#log?.uploaded(),
    );
  }

  /** A fault of ours ends in a 502 of ours: a request that may have been meant to be throttled is never forwarded. */
  #step(work: () => void): void {
    if (this.#handedOver) return;
    try {
      work();
    } catch (error) {
      this.#fail(`Retryscope failed on this request: ${messageOf(error)}`);
    }
  }

  #fail(message: string): void {
    const { response } = this.#incoming;
    this.#handedOver = true;
    if (response.headersSent) return breakOff(this.#incoming, false);
    this.#log?.failed(502, sendText(response, 502, message), message);
    if (!response.headersSent) sendText(response, 502, message);
  }

  #open(): ExchangeLog {
    const { request, origin, path, connection } = this.#incoming;
    const { recording } = this.#context;
    const body = this.#body;
    const seen = new SeenRequest(this.#preset, {
      method: request.method ?? "GET",
      url: origin + path,
      headers: request.rawHeaders,
      body: body && (() => body.bytes.toString()),
    });
    return (this.#log = new ExchangeLog(recording, seen, body, {
      at: recording.now(this.#arrivedAt),
      since: this.#opensConnection ? recording.now(connection.openedAt) : undefined,
      connection: connection.id,
      httpVersion: request.httpVersion,
    }));
  }

  #decide(): void {
    const { recording } = this.#context;
    const { throttler, settings, session } = recording;
    const log = this.#open();
    const { request, id } = log;
    const { judge } = session.state;
    const now = recording.now();
    const { items } = request;
    const decision = items
      ? throttler.decideBatch(request, judge.heldBy(id), now)
      : throttler.decide(request, judge.heldBy(id), now);
    this.#decision = decision;
    const batch =
      items && !decision.injection
        ? new BatchDecision(request, items, (item) =>
            throttler.decide(item.request, judge.heldBy(id, item.id), now),
          )
        : undefined;
    const delayMs = throttler.delayMs(request);
    if (batch?.injection && batch.remainder && !settings.offline)
      this.#after(delayMs, () => void this.#splitBatch(batch));
    else if ((batch ?? decision).injection || settings.offline) this.#answerHere(batch ?? decision, delayMs);
    else this.#after(delayMs, () => this.#forward(log, decision));
  }

  #after(delayMs: number, work: () => void): void {
    if (delayMs > 0) this.#timer = setTimeout(() => this.#step(work), delayMs);
    else this.#step(work);
  }

  #forward(log: ExchangeLog, decision: Decision): void {
    const { upstream, recording } = this.#context;
    const watcher = new UpstreamWatcher(recording, log, decision, this.#incoming.connection);
    forward(upstream, this.#incoming, this.#body?.outgoing() ?? null, watcher);
    this.#handedOver = true;
  }

  #answerHere(decision: Decision | BatchDecision, delayMs: number): void {
    const { latencyMs } = this.#context.recording.settings;
    const { accepted } = this.#context.queue;
    const answer = (): void => this.#answer(decision);
    const wait = (): void =>
      this.#after(
        delayMs +
          latencyMs +
          (decision.injection?.trigger === "early-retry" ? staggerOf(this.#log!.id, latencyMs) : 0),
        decision.injection && latencyMs > 0 ? () => this.#afterBurst(accepted, answer) : answer,
      );
    if (this.#body) this.#body.drain(wait);
    else wait();
  }

  /** A throttle that went out amid a burst of connections would make the last first attempts look like early retries. */
  #afterBurst(acceptedBefore: number, work: () => void, heldMs = 0): void {
    const { accepted, mayHoldMore } = this.#context.queue;
    if ((accepted === acceptedBefore && !mayHoldMore) || heldMs >= LONGEST_BURST_HOLD_MS) return work();
    this.#after(BURST_QUIET_MS, () => this.#afterBurst(accepted, work, heldMs + BURST_QUIET_MS));
  }

  #answer(decision: Decision | BatchDecision, real?: unknown[]): void {
    const { recording } = this.#context;
    const { request } = this.#log!;
    const { injection } = decision;
    if (injection?.fault.data.action === "hang") return;
    if (injection?.fault.data.action === "reset") return breakOff(this.#incoming, true);
    const [now, moment] = [recording.now(), recording.moment()];
    const answer = isPreflight(request)
      ? preflightAnswer(request)
      : decision instanceof BatchDecision
        ? decision.answer(now, moment, real)
        : decision.answer(now, moment);
    if (!isPreflight(request)) exposeToBrowsers(request, answer);
    this.#send(answer, injection ? "injected" : "offline", now, moment, injection);
  }

  #send(
    answer: Answer,
    source: ResponseEvent["source"],
    now: number,
    moment: Moment,
    injection?: Injection,
  ): void {
    const text = answer.body.length === 1 ? answer.body[0]! : answer.body.join("");
    const body = answer.base64 === undefined ? text : Buffer.from(answer.base64, "base64");
    const size = sendAnswer(this.#incoming, answer, body, moment.wallClock);
    this.#handedOver = true;
    const log = this.#log!;
    const event = log.describe({ at: now, wallClock: moment.wallClock, ...answer, source, body: text, size });
    if (injection) markInjected(event, injection);
    event.budgets ??= this.#decision!.budgets(now);
    this.#decision!.finish(now, text);
    log.record(event, answer.headers, body);
  }

  async #splitBatch(batch: BatchDecision): Promise<void> {
    const { upstream, recording } = this.#context;
    try {
      const { status, headers, text } = await fetchWhole(upstream, this.#incoming, batch.remainder!);
      const real = new Message(headers, () => text).field(["responses"]);
      this.#step(() =>
        status === 200 && Array.isArray(real)
          ? this.#answer(batch, real)
          : this.#send({ status, headers, body: [text] }, "upstream", recording.now(), recording.moment()),
      );
    } catch (error) {
      this.#step(() =>
        this.#fail(`Retryscope could not reach ${this.#incoming.origin}: ${messageOf(error)}`),
      );
    }
  }

  #closed(): void {
    clearTimeout(this.#timer);
    this.#decision?.release();
    if (this.#handedOver) return;
    this.#handedOver = true;
    const log = this.#log ?? this.#open();
    const injection = this.#decision?.injection;
    if (!injection?.fault.data.action) return log.failed(0, [], CLIENT_LEFT);
    const event = log.describe({
      at: this.#context.recording.now(),
      wallClock: 0,
      status: 0,
      headers: [],
      source: "injected",
      size: 0,
    });
    event.throttles = [{ kind: "retryable" }];
    event.error =
      injection.fault.data.action === "reset" ? "The connection was reset" : "No response was ever sent";
    log.record(markInjected(event, injection), []);
  }
}

/** A restated wait is rounded up. Enforcing that would let each early retry push the deadline on for ever. */
function markInjected(event: ResponseEvent, { fault, trigger, wait }: Injection): ResponseEvent {
  const statedMs = Math.max(0, ...(event.throttles ?? []).map(({ waitMs = 0 }) => waitMs));
  event.fault = fault.id;
  event.trigger = trigger;
  if (statedMs > 0)
    event.enforcedUntil = trigger === "early-retry" && "until" in wait ? wait.until : event.at + statedMs;
  return event;
}
