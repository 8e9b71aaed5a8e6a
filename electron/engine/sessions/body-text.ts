import { isUtf8 } from "node:buffer";
import zlib from "node:zlib";
import type { Body, RawHeaders } from "../../core/session/events";
import { findHeader } from "../../core/session/headers";
import { maskEchoes } from "../../core/session/secrets";

/** Also what stops a compression bomb. */
export const LARGEST_READ_BODY = 4 * 1024 * 1024;
export const LARGEST_KEPT_BODY = 256 * 1024;

/** The start of a body that streams past. */
export class BodyTap {
  readonly #chunks: Buffer[] = [];
  readonly #most: number;
  #size = 0;

  constructor(most: number) {
    this.#most = most;
  }

  add(chunk: Buffer): void {
    if (this.#size >= this.#most) return;
    this.#size += chunk.length;
    this.#chunks.push(chunk);
  }

  get bytes(): Buffer {
    if (this.#chunks.length === 1) return this.#chunks[0]!.subarray(0, this.#most);
    return Buffer.concat(this.#chunks, Math.min(this.#size, this.#most));
  }
}

const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = zlib.constants;
const limits = { maxOutputLength: LARGEST_READ_BODY };

/** `undefined` when it is damaged, in an unknown encoding, or expands past the limit. */
export function decompress(bytes: Buffer, headers: RawHeaders): Buffer | undefined {
  const encoding = findHeader(headers, "content-encoding")?.toLowerCase() ?? "identity";
  try {
    if (encoding === "br")
      return zlib.brotliDecompressSync(bytes, { ...limits, finishFlush: BROTLI_OPERATION_FLUSH });
    return encoding === "identity" ? bytes : zlib.unzipSync(bytes, { ...limits, finishFlush: Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}

/** `size` is that of the whole body, of which `bytes` may be only the start. */
export function previewOf(
  bytes: Buffer,
  size: number,
  headers: RawHeaders,
  secrets: readonly string[],
): Body | undefined {
  if (size === 0) return undefined;
  const whole = decompress(bytes, headers) ?? bytes;
  const shown = whole.subarray(0, LARGEST_KEPT_BODY);
  const truncated = bytes.length < size || shown.length < whole.length ? true : undefined;
  // A cut can fall inside a character.
  const isText = [0, 1, 2, 3].some(
    (cut) => (cut === 0 || truncated) && isUtf8(shown.subarray(0, shown.length - cut)),
  );
  return isText
    ? { text: maskEchoes(shown.toString(), secrets), truncated }
    : { text: shown.toString("base64"), binary: true, truncated };
}
