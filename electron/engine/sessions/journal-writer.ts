import { mkdirSync, openSync, createWriteStream, type WriteStream } from "node:fs";
import path from "node:path";
import { finished } from "node:stream/promises";
import { messageOf } from "../../core/user-error";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../paths";

const BLOCK_BYTES = 256 * 1024;
/** What a crash can lose. */
const FLUSH_MS = 100;
const MOST_BYTES_PER_CHARACTER = 3;
const NEWLINE = 0x0a;

/** Appends lines to a file in blocks. A disk that fails is reported once, and never stops the caller. */
export class JournalWriter {
  failed = false;
  readonly #onError: (reason: string) => void;
  #stream: WriteStream | undefined;
  #block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #start = 0;
  #end = 0;
  #offset = 0;
  #timer: NodeJS.Timeout | undefined;
  #written: Promise<unknown> = Promise.resolve();

  constructor(file: string, onError: (reason: string) => void) {
    this.#onError = onError;
    try {
      mkdirSync(path.dirname(file), OWNER_ONLY_FOLDER);
      const fd = openSync(file, "a", OWNER_ONLY_FILE.mode);
      this.#stream = createWriteStream(file, { fd }).on("error", (error) => this.#fail(error));
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Returns where in the file the line begins. */
  append(line: string): number | undefined {
    if (this.failed) return undefined;
    const mostBytes = line.length * MOST_BYTES_PER_CHARACTER + 1;
    if (this.#end + mostBytes > this.#block.length) {
      void this.flush();
      this.#block = Buffer.allocUnsafeSlow(Math.max(BLOCK_BYTES, mostBytes));
      this.#start = this.#end = 0;
    }
    const offset = this.#offset;
    const length = this.#block.write(line, this.#end) + 1;
    this.#end += length;
    this.#offset += length;
    this.#block[this.#end - 1] = NEWLINE;
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS);
    return offset;
  }

  /** Resolves when all that was appended is in the file. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#end > this.#start && !this.failed) {
      const bytes = this.#block.subarray(this.#start, this.#end);
      this.#start = this.#end;
      this.#written = new Promise((resolve) => this.#stream!.write(bytes, resolve));
    }
    await this.#written;
  }

  async close(): Promise<void> {
    await this.flush();
    if (this.#stream) await finished(this.#stream.end()).catch((error: unknown) => this.#fail(error));
  }

  #fail(error: unknown): void {
    if (!this.failed) this.#onError(messageOf(error));
    this.failed = true;
  }
}
