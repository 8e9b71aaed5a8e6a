import { scaleLinear } from "d3-scale";
import type { Surface } from "../controls/canvas";
import { severityOf, statusOf, type Lane, type Step } from "./lane";
import { formatMoment, fractionAt, lengthOf, type Span } from "./span";

export interface LaneScene extends Surface {
  span: Span;
  now: number;
  selected?: number;
}

const MIN_BAR = 5;
const LABEL_WIDTH = 26;
const TICK_SPACING = 90;

/** Canvas drops shapes with huge coordinates, so far-off moments are pulled in to just outside. */
export function xOf({ span, width }: Pick<LaneScene, "span" | "width">, at: number): number {
  return Math.round(Math.max(-40, Math.min(width + 40, fractionAt(span, at) * width)));
}

/** Labels in a strip of `stripHeight` at the top, and grid lines below it. */
export function drawAxis(scene: LaneScene, stripHeight: number): void {
  const { context, colors, span, width, height } = scene;
  const ticks = scaleLinear([span.from, span.to], [0, width]).ticks(Math.max(2, width / TICK_SPACING));
  const step = (ticks[1] ?? NaN) - (ticks[0] ?? NaN) || lengthOf(span);
  for (const at of ticks.filter((tick) => tick >= 0)) {
    const x = xOf(scene, at);
    const label = formatMoment(at, step);
    context.fillStyle = colors.grid;
    context.fillRect(x, stripHeight / 4, 1, height);
    context.fillStyle = colors.muted;
    if (x + 5 + context.measureText(label).width < width) context.fillText(label, x + 5, stripHeight / 2);
  }
}

function drawWait(scene: LaneScene, { attempt }: Step, y: number): void {
  const { context, colors, now } = scene;
  if (attempt?.throttle?.deadline === undefined) return;
  const { at, deadline } = attempt.throttle;
  const [start, end] = [xOf(scene, at), xOf(scene, deadline)];
  const passed = attempt.outcome === "waiting" ? Math.min(end, Math.max(start, xOf(scene, now))) : end;
  context.fillStyle = colors.waitAhead;
  context.fillRect(passed, y - 6, end - passed, 12);
  context.fillStyle = colors.wait;
  context.fillRect(start, y - 6, passed - start, 12);
}

/** A deadline that the throttle of an early retry has moved on is a thin line within the longer wait. */
function drawDeadline(scene: LaneScene, { attempt }: Step, y: number, next?: Step): void {
  const { context, colors } = scene;
  const deadline = attempt?.throttle?.deadline;
  if (deadline === undefined) return;
  const x = xOf(scene, deadline);
  const moved =
    next !== undefined && next.row.at < deadline && next.attempt?.throttle?.deadline !== undefined;
  context.fillStyle = moved ? colors.throttle : colors.deadline;
  if (moved) context.fillRect(x - 1, y - 6, 1, 12);
  else context.fillRect(x - 2, y - 9, 2, 18);
}

function barOf(scene: LaneScene, { row }: Step): { left: number; right: number } {
  const left = xOf(scene, row.at);
  return { left, right: Math.max(left + MIN_BAR, xOf(scene, row.endedAt ?? scene.now)) };
}

function drawExchange(scene: LaneScene, step: Step, y: number): void {
  const { context, colors } = scene;
  const { left, right } = barOf(scene, step);
  const status = statusOf(step);
  const throttled = step.attempt ? step.attempt.throttle : step.row.throttled;
  const failed = status === 0 || (status ?? 0) >= 400;
  context.fillStyle = throttled ? colors.throttle : failed ? colors.muted : colors.exchange;
  context.globalAlpha = status === undefined ? 0.4 : 1;
  context.beginPath();
  context.roundRect(left, y - 6, right - left, 12, 2);
  context.fill();
  context.globalAlpha = 1;
}

/** A violation is a cross in a disc and a warning a triangle, so neither relies on colour. */
function drawFinding(scene: LaneScene, { row, attempt }: Step, y: number): void {
  const { context, colors } = scene;
  const severity = severityOf(attempt);
  const x = xOf(scene, row.at) + 2;
  context.beginPath();
  if (severity === "violation") {
    context.arc(x, y, 7, 0, 2 * Math.PI);
    context.fillStyle = colors.violation;
    context.fill();
    for (const slope of [1, -1]) {
      context.moveTo(x - 2.5, y - 2.5 * slope);
      context.lineTo(x + 2.5, y + 2.5 * slope);
    }
    context.strokeStyle = colors.surface;
    context.lineWidth = 1.5;
    context.stroke();
  } else if (severity === "warning") {
    context.moveTo(x - 4, y - 12);
    context.lineTo(x + 5, y - 12);
    context.lineTo(x + 0.5, y - 6);
    context.fillStyle = colors.deadline;
    context.fill();
  }
}

/** Each status stands after its bar, where there is room before the next bar or deadline. */
function drawStatuses(scene: LaneScene, lane: Lane, y: number): void {
  const deadlineOf = (step?: Step): number => xOf(scene, step?.attempt?.throttle?.deadline ?? Infinity);
  scene.context.fillStyle = scene.colors.text;
  lane.forEach((step, index) => {
    const next = lane[index + 1];
    const markEnd = severityOf(step.attempt) === "violation" ? xOf(scene, step.row.at) + 9 : 0;
    const x = Math.max(barOf(scene, step).right, markEnd) + 4;
    const deadlines = [step, lane[index - 1], lane[index - 2]].map(deadlineOf).filter((other) => other > x);
    const limit = Math.min(next ? xOf(scene, next.row.at) - 5 : scene.width, ...deadlines);
    const status = statusOf(step);
    if (status && x > 4 && limit - x >= LABEL_WIDTH) scene.context.fillText(String(status), x, y + 0.5);
  });
}

/** Of a long run of retries, one step a pixel is enough. */
function distinctSteps(scene: LaneScene, lane: Lane): Lane {
  return lane.filter((step, index) => {
    const next = lane[index + 1];
    if (index === 0 || !next || step.row.id === scene.selected) return true;
    return (
      xOf(scene, next.row.at) !== xOf(scene, step.row.at) ||
      severityOf(step.attempt) !== severityOf(next.attempt)
    );
  });
}

export function drawLane(scene: LaneScene, whole: Lane, y: number): void {
  const { context, colors, width } = scene;
  const lane = distinctSteps(scene, whole);
  const [first, last] = [lane[0], lane.at(-1)];
  if (!first || !last) return;
  const start = xOf(scene, first.row.at);
  const end = Math.max(barOf(scene, last).right, xOf(scene, last.attempt?.throttle?.deadline ?? -Infinity));
  context.fillStyle = colors.muted;
  if (end < 0) return context.fillText("‹ earlier", 6, y);
  if (start > width) return context.fillText("later ›", width - 42, y);
  context.fillStyle = colors.link;
  context.fillRect(start, y, xOf(scene, last.row.at) - start, 1);
  for (const layer of [drawWait, drawDeadline, drawExchange, drawFinding])
    lane.forEach((step, index) => layer(scene, step, y, lane[index + 1]));
  drawStatuses(scene, lane, y);
  const selected = lane.find(({ row }) => row.id === scene.selected);
  if (!selected) return;
  const { left, right } = barOf(scene, selected);
  context.fillStyle = colors.accent;
  context.fillRect(left - 2, y + 9, right - left + 4, 2);
}
