import type { Http2ServerRequest } from "node:http2";
import { PassThrough, Readable } from "node:stream";
import type { ClientRequest } from "../proxy/connection";
import { BodyDigest } from "./body-digest";
import type { StreamingHash } from "./salted-hash";

/** A body tells a retry from a new call, so a request is held for it, but only this far. */
const LARGEST_HELD_BODY = 8 * 1024 * 1024;
const LONGEST_HOLD_MS = 250;
/** A stream that stays open in both directions never ends, and still needs its answer. */
const LONGEST_SILENCE_MS = 1000;

export function hasBody(request: ClientRequest): boolean {
  if (request.httpVersionMajor === 2) return !(request as Http2ServerRequest).stream.endAfterHeaders;
  const { "content-length": length, "transfer-encoding": encoding } = request.headers;
  return encoding !== undefined || Number(length) > 0;
}

/** A request's body: held whole when it is small and prompt, streamed otherwise, and hashed either way. */
export class RequestBody {
  /** All of it when `complete`, else what came while the request was held. */
  bytes: Buffer = Buffer.alloc(0);
  complete = false;
  hash: string | undefined;
  readonly #request: ClientRequest;
  readonly #digest: BodyDigest;
  #held: Buffer[] | undefined = [];
  #onComplete: (() => void) | undefined;

  /** `onReady` is called once, when the hold is over; `onComplete` when the rest has come after that. */
  constructor(request: ClientRequest, hash: StreamingHash, onReady: () => void, onComplete: () => void) {
    this.#request = request;
    this.#digest = new BodyDigest(hash, request.headers["content-type"]);
    const release = (): void => {
      const held = this.#held;
      if (!held) return;
      clearTimeout(timer);
      this.#held = undefined;
      this.bytes = held.length === 1 ? held[0]! : Buffer.concat(held);
      if (!this.complete) request.pause();
      this.#onComplete = onComplete;
      onReady();
    };
    const timer = setTimeout(release, LONGEST_HOLD_MS);
    const tooLarge = Number(request.headers["content-length"]) > LARGEST_HELD_BODY;
    request.on("data", (chunk: Buffer) => {
      this.#digest.add(chunk);
      this.#held?.push(chunk);
      if (tooLarge || this.size > LARGEST_HELD_BODY) release();
    });
    request.on("end", () => {
      // An HTTP/2 request that was cancelled also ends.
      if (request.httpVersionMajor === 2 && request.aborted) return;
      this.complete = true;
      this.hash = this.#digest.finish();
      this.#onComplete?.();
      release();
    });
  }

  get size(): number {
    return this.#digest.size;
  }

  /** For the real API, framed as the client framed it. */
  outgoing(): Buffer | Readable {
    if (this.complete) {
      return this.#request.headers["content-length"] === undefined ? Readable.from([this.bytes]) : this.bytes;
    }
    const stream = new PassThrough();
    stream.write(this.bytes);
    // When the API answers early, the rest is read and dropped so that the client can finish sending.
    stream.on("error", () => {}).on("close", () => this.#request.unpipe(stream).resume());
    return this.#request.pipe(stream);
  }

  /** Reads the rest away, so that the request is known in full before it is answered here. */
  drain(done: () => void): void {
    if (this.complete) return done();
    const finish = (): void => {
      clearTimeout(silence);
      this.#request.off("end", finish).off("data", refresh);
      done();
    };
    const silence = setTimeout(finish, LONGEST_SILENCE_MS);
    const refresh = (): void => void silence.refresh();
    this.#request.on("end", finish).on("data", refresh).resume();
  }
}
