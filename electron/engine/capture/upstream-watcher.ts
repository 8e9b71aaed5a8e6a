import { SeenResponse } from "../../core/presets/message";
import type { RawHeaders, ResponseEvent } from "../../core/session/events";
import { addMissingHeaders, findHeader, withoutHeaders } from "../../core/session/headers";
import type { Decision } from "../../core/throttle/decision";
import type { Connection } from "../proxy/connection";
import type { ForwardObserver } from "../proxy/forward";
import { BodyTap, decompress, LARGEST_KEPT_BODY, LARGEST_READ_BODY } from "../sessions/body-text";
import type { ExchangeLog } from "./exchange-log";
import type { Recording } from "./recording";

/** A client can act on a throttle's head alone, so the judge must not wait long for its body. */
const LONGEST_BODY_WAIT_MS = 20;

/** Records the real API's response as it streams past, and adds the headers of our limits to a success. */
export class UpstreamWatcher implements ForwardObserver {
  readonly #recording: Recording;
  readonly #log: ExchangeLog;
  readonly #decision: Decision;
  readonly #connection: Connection;
  #head = { at: 0, wallClock: 0, status: 0, headers: [] as RawHeaders };
  #size = 0;
  #tap: BodyTap | undefined;
  #undecided = false;
  #headTimer: NodeJS.Timeout | undefined;

  constructor(recording: Recording, log: ExchangeLog, decision: Decision, connection: Connection) {
    this.#recording = recording;
    this.#log = log;
    this.#decision = decision;
    this.#connection = connection;
  }

  head(status: number, received: RawHeaders): RawHeaders {
    const { request } = this.#log;
    const at = this.#recording.now();
    const response = new SeenResponse(status, received);
    const needsBody = request.preset.reader.needsBody(request, response);
    const headers = this.#withLimitHeaders(response, at);
    this.#head = { at, wallClock: Date.now(), status, headers };
    this.#connection.used = true;
    if (needsBody || this.#decision.chargesForResponse) this.#tap = new BodyTap(LARGEST_READ_BODY);
    else if (this.#log.keepsBodies) this.#tap = new BodyTap(LARGEST_KEPT_BODY);
    if (needsBody && status >= 300)
      this.#headTimer = setTimeout(() => this.#recordHead(), LONGEST_BODY_WAIT_MS);
    else {
      this.#undecided = needsBody;
      this.#recordHead();
    }
    return headers;
  }

  data(chunk: Buffer): void {
    this.#size += chunk.length;
    this.#tap?.add(chunk);
  }

  end(error?: string): void {
    if (this.#headTimer) this.#recordHead();
    const at = this.#recording.now();
    this.#decision.finish(at, this.#decision.chargesForResponse ? this.#text() : "");
    const throttles = this.#undecided ? this.#describe(this.#text()).throttles : undefined;
    const event = { type: "end", id: this.#log.id, at, size: this.#size, throttles, error } as const;
    this.#log.record(event, this.#head.headers, this.#log.keepsBodies ? this.#tap?.bytes : undefined);
  }

  failed(status: number, headers: RawHeaders, error: string, reason?: string): void {
    this.#log.failed(status, headers, error);
    if (reason === undefined) return;
    const { host } = this.#log.request.parts;
    this.#recording.emit({
      type: "notice",
      at: this.#recording.now(),
      kind: "unreachable",
      host,
      detail: reason,
    });
  }

  #text(): string {
    return (this.#tap && decompress(this.#tap.bytes, this.#head.headers)?.toString()) ?? "";
  }

  #describe(body: string | undefined): ResponseEvent {
    const { at, wallClock, status, headers } = this.#head;
    return this.#log.describe({ at, wallClock, status, headers, source: "upstream", body });
  }

  #recordHead(): void {
    const event = this.#describe(this.#headTimer && this.#text());
    clearTimeout(this.#headTimer);
    this.#headTimer = undefined;
    if (this.#undecided) Object.assign(event, { undecided: true, throttles: undefined });
    event.budgets ??= this.#decision.budgets(event.at);
    this.#log.record(event, this.#head.headers);
  }

  /** The API's errors and its word that a limit is spent pass untouched. Its other counts yield to a rescaled limit. */
  #withLimitHeaders(response: SeenResponse, at: number): RawHeaders {
    const { status, headers } = response;
    if (!this.#decision.counted || status >= 400 || findHeader(headers, "retry-after") !== undefined)
      return headers;
    const moment = this.#recording.moment();
    const ours = this.#decision.limitHeaders(status, at, moment);
    const { reader } = this.#log.request.preset;
    const replaces =
      this.#decision.rescaled &&
      !reader.budgets(response, moment.wallClock)?.some(({ remaining }) => remaining === 0);
    return addMissingHeaders(
      replaces ? withoutHeaders(headers, (name) => findHeader(ours, name) !== undefined) : headers,
      ours,
    );
  }
}
