import { BusyMap } from "../../core/busy-map";
import { NumberColumn } from "../../core/session/columns";
import type { KeptExchange } from "./kept-exchange";

const CAPACITY = 32 * 1024 * 1024;
const MOST_BYTES_PER_CHARACTER = 3;
/** A record is the lengths of its three parts, then those: JSON, the request's body, the response's. */
const LENGTHS_BYTES = 12;

type Facts = Omit<KeptExchange, "requestBody" | "responseBody">;

/**
 * The latest exchanges, in a ring of bytes. As objects they would each live just long enough to reach the old
 * generation, and the heap would swell to several times the size of the cache.
 */
export class RecentExchanges {
  readonly #ring = Buffer.allocUnsafeSlow(CAPACITY);
  readonly #unfinished = new BusyMap<number, KeptExchange>();
  /** Positions count on past the end of the ring, which tells what has been overwritten. */
  readonly #positions = new NumberColumn();
  #end = 0;

  begin(id: number, exchange: KeptExchange): void {
    this.#unfinished.set(id, exchange);
  }

  finish(id: number, exchange: KeptExchange): void {
    this.#unfinished.delete(id);
    const {
      url,
      secrets,
      requestHeaders,
      responseHeaders,
      requestSize,
      responseSize,
      requestBody,
      responseBody,
    } = exchange;
    const facts: Facts = { url, secrets, requestHeaders, responseHeaders, requestSize, responseSize };
    const json = JSON.stringify(facts);
    const mostBytes =
      LENGTHS_BYTES + json.length * MOST_BYTES_PER_CHARACTER + requestBody.length + responseBody.length;
    const room = CAPACITY - (this.#end % CAPACITY);
    if (mostBytes > room) this.#end += room;
    const start = this.#end % CAPACITY;
    let offset = start + LENGTHS_BYTES;
    for (const [index, part] of [json, requestBody, responseBody].entries()) {
      const length =
        typeof part === "string" ? this.#ring.write(part, offset) : part.copy(this.#ring, offset);
      this.#ring.writeUInt32LE(length, start + index * 4);
      offset += length;
    }
    this.#positions.set(id, this.#end);
    this.#end += offset - start;
  }

  /** Its bodies are views of the ring, so use them before the next exchange finishes. */
  get(id: number): KeptExchange | undefined {
    const position = this.#positions.get(id);
    if (position === undefined || position < this.#end - CAPACITY) return this.#unfinished.get(id);
    const start = position % CAPACITY;
    let offset = start + LENGTHS_BYTES;
    const [json, requestBody, responseBody] = [0, 1, 2].map((index) =>
      this.#ring.subarray(offset, (offset += this.#ring.readUInt32LE(start + index * 4))),
    ) as [Buffer, Buffer, Buffer];
    return { ...(JSON.parse(json.toString()) as Facts), requestBody, responseBody };
  }
}
