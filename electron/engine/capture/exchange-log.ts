import type { SeenRequest } from "../../core/presets/seen-request";
import type { EndEvent, RawHeaders, ResponseEvent } from "../../core/session/events";
import type { RequestFacts, ResponseFacts } from "../../core/session/recorder";
import { LARGEST_KEPT_BODY } from "../sessions/body-text";
import { bodiesOf, type KeptExchange } from "../sessions/kept-exchange";
import type { Recording } from "./recording";
import type { RequestBody } from "./request-body";

const NO_BYTES = Buffer.alloc(0);

/** Writes the events of one exchange to its session. */
export class ExchangeLog {
  readonly id: number;
  readonly request: SeenRequest;
  readonly #recording: Recording;
  readonly #body: RequestBody | undefined;
  readonly #kept: KeptExchange | undefined;

  constructor(
    recording: Recording,
    request: SeenRequest,
    body: RequestBody | undefined,
    arrival: Omit<RequestFacts, "id">,
  ) {
    const { session, recorder, settings } = recording;
    this.id = session.state.rowCount;
    this.request = request;
    this.#recording = recording;
    this.#body = body;
    const uploading = body?.complete === false ? true : undefined;
    const { at, since, connection, httpVersion } = arrival;
    const facts: RequestFacts = {
      id: this.id,
      at,
      since,
      connection,
      httpVersion,
      bodyHash: body?.hash,
      bodySize: body?.size,
      uploading,
    };
    recording.emit(recorder.request(request, facts));
    if (!session.recent && !settings.storeBodies) return;
    this.#kept = {
      url: request.url,
      secrets: request.secrets,
      requestHeaders: request.headers,
      responseHeaders: [],
      requestSize: request.bodySize,
      responseSize: 0,
      requestBody: body?.bytes.subarray(0, LARGEST_KEPT_BODY) ?? NO_BYTES,
      responseBody: NO_BYTES,
    };
    session.recent?.begin(this.id, this.#kept);
  }

  get keepsBodies(): boolean {
    return this.#kept !== undefined;
  }

  uploaded(): void {
    const { hash: bodyHash, size: bodySize } = this.#body!;
    this.request.bodyHash = bodyHash;
    if (this.#kept) this.#kept.requestSize = bodySize;
    this.#recording.emit({ type: "upload", id: this.id, at: this.#recording.now(), bodyHash, bodySize });
  }

  describe({ at, wallClock, status, headers, source, body, size }: Omit<ResponseFacts, "id">): ResponseEvent {
    return this.#recording.recorder.response(this.request, {
      id: this.id,
      at,
      wallClock,
      status,
      headers,
      source,
      body,
      size,
    });
  }

  /** `headers` and `body` are as sent, for the detail pane. */
  record(event: ResponseEvent | EndEvent, headers: RawHeaders, body: string | Buffer = NO_BYTES): void {
    const recording = this.#recording;
    recording.emit(event);
    const kept = this.#kept;
    if (!kept || event.size === undefined) return;
    kept.responseHeaders = headers;
    kept.responseSize = event.size;
    kept.responseBody = (typeof body === "string" ? Buffer.from(body) : body).subarray(0, LARGEST_KEPT_BODY);
    recording.session.recent?.finish(this.id, kept);
    if (recording.settings.storeBodies)
      recording.emit({ type: "bodies", id: this.id, at: recording.now(), ...bodiesOf(kept, false) });
  }

  /** The exchange ended without a response from the API, real or simulated. */
  failed(status: number, headers: RawHeaders, error: string): void {
    const event = this.describe({
      at: this.#recording.now(),
      wallClock: 0,
      status,
      headers,
      source: "proxy",
      size: 0,
    });
    this.record({ ...event, error }, headers);
  }
}
