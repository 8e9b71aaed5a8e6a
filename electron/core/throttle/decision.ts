import type { Answer } from "../presets/answer";
import type { CompiledFault } from "../presets/compile";
import type { SeenRequest } from "../presets/seen-request";
import type { LimitReading, Moment } from "../presets/variables";
import type { Budget, RawHeaders, ResponseEvent } from "../session/events";
import { addMissingHeaders } from "../session/headers";
import type { Charge } from "./limits";

export interface Injection {
  fault: CompiledFault;
  trigger: NonNullable<ResponseEvent["trigger"]>;
  /** A length of time from the answer, or a moment that is already fixed. */
  wait: { ms: number } | { until: number };
  /** The limit that refused. */
  refusedBy?: Charge;
}

const NO_ANSWER: Answer = { status: 200, headers: ["content-type", "application/json"], body: ["{}"] };

/** What becomes of one request. Answers are worded at the moment they are sent, so that their times are exact. */
export class Decision {
  readonly request: SeenRequest;
  readonly injection: Injection | undefined;
  readonly #charges: Charge[];
  readonly #options: readonly string[];

  constructor(request: SeenRequest, options: readonly string[], charges: Charge[], injection?: Injection) {
    this.request = request;
    this.#options = options;
    this.#charges = charges;
    this.injection = injection;
  }

  /** The fault if one was injected, else the preset's success. */
  answer(now: number, moment: Moment): Answer {
    const { request, injection } = this;
    const waitMs =
      injection && ("ms" in injection.wait ? injection.wait.ms : Math.max(1, injection.wait.until - now));
    const template = injection
      ? injection.fault.answerFor(request, this.#options)
      : request.preset.offline(request, this.#options);
    const subject = this.#subject();
    const context = { request, moment, waitMs, limit: subject && this.#reading(subject, now, waitMs) };
    const answer = template?.(context) ?? { ...NO_ANSWER, headers: [...NO_ANSWER.headers] };
    if (injection?.fault.data.limitHeaders !== false)
      addMissingHeaders(answer.headers, this.limitHeaders(answer.status, now, moment, waitMs));
    addMissingHeaders(answer.headers, request.preset.headers(context));
    return answer;
  }

  limitHeaders(status: number, now: number, moment: Moment, waitMs?: number): RawHeaders {
    const headers: RawHeaders = [];
    for (const charge of this.#charges) {
      const { data } = charge.limit;
      if (data.freeStatuses?.includes(status)) charge.refund(now);
      if (!data.headers || (this.injection && !data.headersOnFaults)) continue;
      if (data.headersOption !== undefined && !this.#options.includes(data.headersOption)) continue;
      const limit = this.#reading(charge, now, waitMs);
      if (
        data.headersFrom > 0 &&
        (limit.size - Math.floor(limit.remaining)) * 100 < data.headersFrom * limit.size
      )
        continue;
      addMissingHeaders(headers, charge.limit.headers({ request: this.request, moment, waitMs, limit }));
    }
    return headers;
  }

  get counted(): boolean {
    return this.#charges.length > 0;
  }

  get rescaled(): boolean {
    return this.#charges.some(({ limit }) => limit.rescaled);
  }

  /** For the plot, where no header tells. */
  budgets(now: number): Budget[] | undefined {
    const charge = this.#charges.find(({ limit }) => limit.data.kind !== "concurrency");
    if (!charge) return undefined;
    const { id, remaining, size } = charge.reading(now);
    return [{ name: id, remaining: Math.floor(remaining), limit: size }];
  }

  get chargesForResponse(): boolean {
    return this.#charges.some(({ limit }) => typeof limit.data.cost === "object");
  }

  /** Frees the request's place among the concurrent ones. */
  release(): void {
    for (const charge of this.#charges) if (charge.limit.data.kind === "concurrency") charge.refund(0);
  }

  /** Before the end of the response is sent, since the client may send its next request as soon as it has that. */
  finish(now: number, responseBody: string): void {
    this.release();
    for (const charge of this.#charges) {
      const { cost } = charge.limit.data;
      if (typeof cost === "object") charge.take(now, lastNumberNamed(cost.responseField, responseBody));
    }
  }

  /** The limit that a fault's words are about. */
  #subject(): Charge | undefined {
    const { injection } = this;
    const named =
      injection &&
      this.#charges.find(({ limit }) =>
        [limit.data.fault, limit.data.tooLargeFault].includes(injection.fault.id),
      );
    return injection?.refusedBy ?? named ?? this.#charges[0];
  }

  /** A fault that no limit caused must still agree with its own headers: its limit is shown as spent. */
  #reading(charge: Charge, now: number, waitMs: number | undefined): LimitReading {
    const reading = charge.reading(now);
    const { injection } = this;
    if (!injection || injection.refusedBy || charge !== this.#subject()) return reading;
    const { fault, tooLargeFault } = charge.limit.data;
    if (injection.fault.id === fault) return { ...reading, remaining: 0, resetMs: waitMs! };
    return injection.fault.id === tooLargeFault ? { ...reading, cost: reading.size + reading.cost } : reading;
  }
}

/** Works on JSON and on a stream of JSON events alike, where the last count is the total. */
function lastNumberNamed(field: string, body: string): number {
  const key = `"${field.slice(field.lastIndexOf(".") + 1)}"`;
  const start = body.lastIndexOf(key);
  return start < 0
    ? 0
    : Number(/^\s*:\s*(\d+)/.exec(body.slice(start + key.length, start + key.length + 40))?.[1] ?? 0);
}
