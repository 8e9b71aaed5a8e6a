/** A stretch of a session, in milliseconds since it began. */
export interface Span {
  from: number;
  to: number;
}

const SHORTEST_MS = 5;
const LONGEST_MS = 400 * 86_400_000;

export function lengthOf({ from, to }: Span): number {
  return to - from;
}

export function timeAt(span: Span, fraction: number): number {
  return span.from + lengthOf(span) * fraction;
}

export function fractionAt(span: Span, at: number): number {
  return (at - span.from) / lengthOf(span);
}

export function panned(span: Span, fraction: number): Span {
  return { from: timeAt(span, fraction), to: timeAt(span, 1 + fraction) };
}

/** A factor below 1 zooms in. The moment at `anchor`, a fraction of the span, stays where it is. */
export function zoomed(span: Span, factor: number, anchor = 0.5): Span {
  const length = Math.min(LONGEST_MS, Math.max(SHORTEST_MS, lengthOf(span) * factor));
  const from = timeAt(span, anchor) - length * anchor;
  return { from, to: from + length };
}

/** Slides a span inside its bounds. One that is too long for them is no part of them, so gives `null`. */
export function within(span: Span, bounds: Span): Span | null {
  const length = lengthOf(span);
  if (length >= lengthOf(bounds)) return null;
  const from = Math.min(Math.max(span.from, bounds.from), bounds.to - length);
  return { from, to: from + length };
}

/** Adds margins, and rounds the length up to one of a few steps so that live traffic seldom changes the scale. */
export function framed(span: Span, shortestMs = 200): Span {
  const step = 1.15;
  const length = step ** Math.ceil(Math.log(Math.max(shortestMs, lengthOf(span)) * 1.12) / Math.log(step));
  const from = span.from - length * 0.025;
  return { from, to: from + length };
}

/** `4.25 s`, `2:05.5` or `1:02:05`, with the decimals that `stepMs` needs. */
export function formatMoment(ms: number, stepMs = 1): string {
  const decimals = Math.min(3, Math.max(0, Math.ceil(3 - Math.log10(stepMs) - 1e-9)));
  const total = Number((ms / 1000).toFixed(decimals));
  if (total < 60) return `${total.toFixed(decimals)} s`;
  const seconds = (total % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  const minutes = Math.floor(total / 60);
  if (minutes < 60) return `${minutes}:${seconds}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${seconds}`;
}

/** What a key does to a span, on the timeline and the overview alike. */
export const SPAN_KEYS: Record<string, (span: Span) => Span> = {
  "+": (span) => zoomed(span, 0.6),
  "=": (span) => zoomed(span, 0.6),
  "-": (span) => zoomed(span, 1 / 0.6),
  ArrowLeft: (span) => panned(span, -0.15),
  ArrowRight: (span) => panned(span, 0.15),
};

/** What a turn of the wheel does to a span that is drawn in `box`: sideways pans, up and down zooms. */
export function wheeled(span: Span, event: WheelEvent, box: DOMRect): Span {
  const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
  if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY))
    return panned(span, sideways / box.width);
  const anchor = Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
  return zoomed(span, Math.exp(Math.max(-40, Math.min(40, event.deltaY)) / 160), anchor);
}
