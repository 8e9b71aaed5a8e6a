import { setImmediate } from "node:timers/promises";

const SLICE_MS = 3;

/** Shares the event loop with a running capture, whose timings any long pause would distort. */
export class Pacer {
  #since = performance.now();

  get due(): boolean {
    return performance.now() - this.#since >= SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#since = performance.now();
  }
}

/** Joins small pieces into one chunk for each slice of time. */
export async function* paced(pieces: Iterable<string>): AsyncIterable<string> {
  const pacer = new Pacer();
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (!pacer.due) continue;
    if (chunk) yield chunk;
    chunk = "";
    await pacer.pause();
  }
  if (chunk) yield chunk;
}
