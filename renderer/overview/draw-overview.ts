import type { Surface } from "../controls/canvas";
import { xOf } from "../timeline/draw-lane";
import { formatMoment, lengthOf, type Span } from "../timeline/span";
import type { Mirror } from "../traffic/mirror";

const BAR_PITCH = 6;
const LABEL_HEIGHT = 16;

interface Highlights {
  range: Span | null;
  zoom: Span | null;
  selectedAt?: number;
}

function drawBars({ context, colors, width }: Surface, mirror: Mirror, floor: number): void {
  const { from, to } = mirror.span;
  const count = Math.floor(width / BAR_PITCH);
  const bars = mirror.histogram.bars(from, to, count);
  const tallest = Math.max(3, ...bars.map((bar) => bar[0] + bar[1] + bar[2] + bar[3]));
  bars.forEach(([plain, throttled, warned, violations], index) => {
    let top = floor;
    const layers = [
      [plain, colors.exchange],
      [throttled + warned, colors.throttle],
      [violations, colors.violation],
    ] as const;
    for (const [amount, color] of layers) {
      if (amount === 0) continue;
      // One violation among thousands must still show.
      const height = Math.max(2, Math.round((amount / tallest) * (floor - 6)));
      top -= height;
      context.fillStyle = color;
      context.fillRect(Math.round((index * width) / count), top, BAR_PITCH - 2, height);
    }
  });
}

export function drawOverview(
  surface: Surface,
  mirror: Mirror,
  { range, zoom, selectedAt }: Highlights,
): void {
  const { context, colors, width, height } = surface;
  const span = mirror.span;
  const floor = height - LABEL_HEIGHT;
  const x = (at: number): number => xOf({ span, width }, at);
  context.fillStyle = colors.link;
  context.fillRect(0, floor, width, 1);
  drawBars(surface, mirror, floor);

  if (range) {
    context.globalAlpha = 0.7;
    context.fillStyle = colors.surface;
    context.fillRect(0, 0, x(range.from), floor);
    context.fillRect(x(range.to), 0, width, floor);
    context.globalAlpha = 1;
    context.strokeStyle = colors.accent;
    context.strokeRect(x(range.from) + 0.5, 0.5, Math.max(1, x(range.to) - x(range.from) - 1), floor);
  }
  context.fillStyle = colors.accent;
  if (zoom) context.fillRect(x(zoom.from), floor, Math.max(2, x(zoom.to) - x(zoom.from)), 3);
  if (selectedAt !== undefined) context.fillRect(Math.min(width - 1, x(selectedAt)), 0, 1, floor);

  const step = lengthOf(span) / 50;
  const y = floor + LABEL_HEIGHT / 2 + 2;
  context.fillStyle = colors.muted;
  context.fillText(formatMoment(span.from, step), 0, y);
  context.textAlign = "right";
  context.fillText(formatMoment(span.to, step), width, y);
  context.textAlign = "center";
  if (!range) context.fillText("Drag to pick a range", width / 2, y);
}
