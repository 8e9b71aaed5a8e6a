/** The gravest thing about an exchange. */
export const MARK = { plain: 0, throttled: 1, warning: 2, violation: 3 } as const;
export type Mark = (typeof MARK)[keyof typeof MARK];

const MARKS = Object.keys(MARK).length;
const BINS = 8192;

/** Exchanges by time and mark. Bins double in width as the session grows, so drawing costs the same at any size. */
export class Histogram {
  #counts = new Int32Array(BINS * MARKS);
  #binMs = 1;
  #origin: number | undefined;

  add(at: number, mark: Mark, amount: 1 | -1): void {
    this.#origin ??= at;
    const offset = Math.max(0, at - this.#origin);
    while (offset >= BINS * this.#binMs) this.#widen();
    const index = Math.floor(offset / this.#binMs) * MARKS + mark;
    this.#counts[index] = (this.#counts[index] ?? 0) + amount;
  }

  /** Counts by mark, for each of `count` equal slices of a span. */
  bars(from: number, to: number, count: number): [number, number, number, number][] {
    const bars = Array.from({ length: count }, (): [number, number, number, number] => [0, 0, 0, 0]);
    const binsPerBar = (to - from) / count / this.#binMs;
    const first = (from - (this.#origin ?? 0)) / this.#binMs;
    for (let index = 0; index < this.#counts.length; index++) {
      const amount = this.#counts[index];
      if (!amount) continue;
      const slice = Math.floor((Math.floor(index / MARKS) - first) / binsPerBar);
      const bar = bars[Math.max(0, Math.min(count - 1, slice))];
      if (bar) bar[(index % MARKS) as Mark] += amount;
    }
    return bars;
  }

  #widen(): void {
    const merged = new Int32Array(BINS * MARKS);
    this.#counts.forEach((amount, index) => {
      const target = Math.floor(index / MARKS / 2) * MARKS + (index % MARKS);
      merged[target] = (merged[target] ?? 0) + amount;
    });
    this.#counts = merged;
    this.#binMs *= 2;
  }
}
