import type { Hash } from "node:crypto";
import { finishHash, type StreamingHash } from "./salted-hash";

/** Hashes a request body as it arrives. A multipart boundary is left out: clients draw a new one for each try. */
export class BodyDigest {
  size = 0;
  readonly #hash: Hash;
  readonly #boundary: string | undefined;
  /** The end of the last chunk, which may be the start of a boundary. */
  #carry = "";

  constructor(hash: StreamingHash, contentType = "") {
    this.#hash = hash.begin();
    this.#boundary = /^multipart\/.*?boundary="?([^";]+)/i.exec(contentType)?.[1];
  }

  add(chunk: Uint8Array): void {
    this.size += chunk.length;
    if (this.#boundary === undefined) return void this.#hash.update(chunk);
    const pieces = (this.#carry + Buffer.from(chunk).toString("latin1")).split(this.#boundary);
    const last = pieces.pop()!;
    const safeLength = Math.max(0, last.length - this.#boundary.length + 1);
    this.#hash.update(pieces.join("") + last.slice(0, safeLength), "latin1");
    this.#carry = last.slice(safeLength);
  }

  /** `undefined` for an empty body. */
  finish(): string | undefined {
    return this.size === 0 ? undefined : finishHash(this.#hash.update(this.#carry, "latin1"));
  }
}

export function hashBody(hash: StreamingHash, bytes: Uint8Array, contentType?: string): string | undefined {
  const digest = new BodyDigest(hash, contentType);
  digest.add(bytes);
  return digest.finish();
}
