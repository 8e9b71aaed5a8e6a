import { sum } from "d3-array";

/** A range of milliseconds, and the share of delays that fall in it, evenly. */
export type Span = readonly [from: number, to: number, share: number];

/** The rest of a delay's chance is spread thinly: about as much over 1 to 2 s as over 30 to 60 s. */
const TAIL = { scaleMs: 30, endMs: 120_000 };
const TAIL_WIDTH = Math.log1p(TAIL.endMs / TAIL.scaleMs);
const THIN_TAIL = 0.05;

const totalShare = (spans: Span[]): number => sum(spans, ([, , share]) => share);

/** How long a caller takes to send its next request, as a probability distribution. */
export class Delay {
  /** No request comes sooner or later than these. */
  readonly shortestMs: number;
  readonly longestMs: number;
  readonly #spans: Span[];
  /** From, to and density of each span, flat, because this is the innermost loop of a hearing. */
  readonly #steps: number[] = [];
  readonly #tail: number;
  readonly #tailFrom: number;

  /** What `spans` leave of 1 goes to a tail that begins at `tailFrom`. */
  constructor(spans: Span[], tailFrom = 0) {
    let [shortest, longest, tail] = [tailFrom, 0, 1];
    for (const [from, to, share] of spans) {
      this.#steps.push(from, to, share / (to - from));
      shortest = Math.min(shortest, from);
      longest = Math.max(longest, to);
      tail -= share;
    }
    this.#spans = spans;
    this.#tail = tail > 1e-9 ? tail : 0;
    this.#tailFrom = tailFrom;
    this.shortestMs = shortest;
    this.longestMs = this.#tail > 0 ? tailFrom + TAIL.endMs : longest;
  }

  /** The same, scaled down to make room for other spans. */
  mixedWith(others: Span[]): Delay {
    const rest = 1 - totalShare(others);
    const scaled = this.#spans.map(([from, to, share]): Span => [from, to, share * rest]);
    return new Delay([...scaled, ...others], this.#tailFrom);
  }

  /** The same, with what came before `ms` put off until shortly after. */
  atLeast(ms: number): Delay {
    const later = this.#spans.flatMap(([from, to, share]): Span[] =>
      to > ms ? [[Math.max(from, ms), to, share * Math.min(1, (to - ms) / (to - from))]] : [],
    );
    return new Delay([...later, [ms, ms + 350, totalShare(this.#spans) - totalShare(later)]], ms);
  }

  densityAt(ms: number): number {
    const steps = this.#steps;
    const intoTail = ms - this.#tailFrom;
    let density = intoTail >= 0 ? this.#tail / (TAIL_WIDTH * (intoTail + TAIL.scaleMs)) : 0;
    for (let i = 0; i < steps.length; i += 3)
      if (ms >= steps[i]! && ms <= steps[i + 1]!) density += steps[i + 2]!;
    return density;
  }

  /** `roughly` leaves out a thin tail, whose logarithm would cost more than all the rest. */
  shareBefore(ms: number, roughly: boolean): number {
    const steps = this.#steps;
    let share = 0;
    for (let i = 0; i < steps.length; i += 3)
      if (ms > steps[i]!) share += steps[i + 2]! * (Math.min(ms, steps[i + 1]!) - steps[i]!);
    if (ms <= this.#tailFrom || (roughly && this.#tail < THIN_TAIL)) return share;
    return (
      share + (this.#tail * Math.log1p(Math.min(ms - this.#tailFrom, TAIL.endMs) / TAIL.scaleMs)) / TAIL_WIDTH
    );
  }
}

/** A timer's delay that was read off the traffic, on a quiet machine or a busy one. */
export function around(ms: number, share: number, earliestMs = 0): Span[] {
  return [
    [Math.max(earliestMs, ms - 6), ms + 6, share * 0.35],
    [Math.max(earliestMs, ms - 30), ms + 30, share * 0.62],
    [ms, ms + 150, share * 0.03],
  ];
}

/** The delay of a client that means to act at `ms`. */
export function rightAfter(ms: number, share: number): Span[] {
  return [
    [ms, ms + 10, share * 0.3],
    [ms, ms + 35, share * 0.6],
    [ms, ms + 150, share * 0.1],
  ];
}
