import type { SeenRequest } from "../../core/presets/seen-request";
import type { BodiesEvent, RawHeaders } from "../../core/session/events";
import { LARGEST_KEPT_BODY, previewOf } from "./body-text";

const OVERHEAD_BYTES = 2048;

/** One character per byte: a small string is cheaper than a buffer, and does not pin the one that it was cut from. */
const startOf = (body: string | Buffer = ""): string =>
  (typeof body === "string" ? Buffer.from(body) : body).toString("latin1", 0, LARGEST_KEPT_BODY);

/** An exchange as it was really sent. It stays in memory and is never written anywhere. */
export class KeptExchange {
  readonly url: string;
  readonly requestHeaders: RawHeaders;
  responseHeaders: RawHeaders = [];
  requestSize: number;
  readonly #secrets: readonly string[];
  readonly #requestBody: string;
  #responseBody = "";
  #responseSize = 0;

  constructor(request: SeenRequest, body: Buffer | undefined) {
    this.url = request.url;
    this.requestHeaders = request.headers;
    this.requestSize = request.bodySize;
    this.#secrets = request.secrets;
    this.#requestBody = body ? startOf(body) : "";
  }

  answer(headers: RawHeaders, body: string | Buffer | undefined, size: number): void {
    this.responseHeaders = headers;
    this.#responseBody = startOf(body);
    this.#responseSize = size;
  }

  get memorySize(): number {
    return OVERHEAD_BYTES + this.#requestBody.length + this.#responseBody.length;
  }

  bodies(reveal: boolean): Pick<BodiesEvent, "request" | "response"> {
    const secrets = reveal ? [] : this.#secrets;
    return {
      request: previewOf(
        Buffer.from(this.#requestBody, "latin1"),
        this.requestSize,
        this.requestHeaders,
        secrets,
      ),
      response: previewOf(
        Buffer.from(this.#responseBody, "latin1"),
        this.#responseSize,
        this.responseHeaders,
        secrets,
      ),
    };
  }
}
