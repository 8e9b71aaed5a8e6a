import { scaleLinear } from "d3-scale";
import { formatDuration, plural } from "../../format";
import { splitUrl } from "../../url";
import { type Markup, markup } from "../markup";
import type { Report, ReportAttempt, ReportCall } from "../schema";
import { describeWait, OUTCOME_LABELS, shorten } from "../wording";

const MAX_MARKS = 40;
/** Instant retries should look instant. */
const MIN_SPAN_MS = 1000;
/** A deadline this far past the last attempt runs off the edge, so that one huge wait leaves the rest readable. */
const MAX_OVERHANG_MS = 15_000;
/** The share of a lane that a status code needs. */
const LABEL_PERCENT = 8;

const SHAPES = {
  answer: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  throttle: "M-3-6h6v12h-6z",
  warning: "M0-7 7 6H-7z",
  violation: "M-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0-7-4z",
};

function mark(shape: keyof typeof SHAPES, x: string, y: number): Markup {
  return markup`<svg class="mark ${shape}" x="${x}" y="${y}"><path d="${SHAPES[shape]}"/></svg>`;
}

export const LEGEND = markup`<p class="more legend">
<span><svg aria-hidden="true"><line class="request" x1="4" x2="15" y1="7" y2="7"/>${mark("throttle", "4", 7)}</svg>Throttled request</span>
<span><svg aria-hidden="true"><rect class="band" y="2" width="15" height="10"/><line class="deadline" x1="15" x2="15" y2="14"/></svg>Wait and its deadline</span>
<span><svg aria-hidden="true">${mark("answer", "8", 7)}</svg>Answered</span>
<span><svg aria-hidden="true">${mark("warning", "8", 7)}</svg>Warning</span>
<span><svg aria-hidden="true">${mark("violation", "8", 7)}</svg>Violation</span></p>`;

function shapeOf({ severity, throttledAt }: ReportAttempt): keyof typeof SHAPES {
  if (severity === "violation" || severity === "warning") return severity;
  return throttledAt === undefined ? "answer" : "throttle";
}

const startOf = (call: ReportCall): number => call.attempts[0]?.at ?? 0;

function spanOf(call: ReportCall): number {
  const start = startOf(call);
  const ends = call.attempts.slice(0, MAX_MARKS).map(({ at, deadline = at }) => {
    if (deadline - at <= MAX_OVERHANG_MS) return deadline;
    return at + (call.attempts.length > 1 ? (at - start) / 4 : MAX_OVERHANG_MS);
  });
  return Math.max(...ends) - start;
}

/** The time that a group of lanes shares. */
interface Scale {
  spanMs: number;
  ticks: number[];
}

function scaleOf(calls: ReportCall[]): Scale {
  const spanMs = Math.max(MIN_SPAN_MS, ...calls.map(spanOf));
  return { spanMs, ticks: scaleLinear([0, spanMs], [0, 1]).ticks(4) };
}

const percent = (share: number): string => `${share.toFixed(2)}%`;

function renderAxis({ spanMs, ticks }: Scale): Markup {
  const labels = ticks.map(
    (tick) =>
      markup`<text x="${percent((tick / spanMs) * 100)}" y="12" text-anchor="middle">${tick ? formatDuration(tick) : 0}</text>`,
  );
  return markup`<svg class="axis" role="img" aria-label="Time since the first attempt">${labels}</svg>`;
}

function renderTrack(call: ReportCall, { spanMs, ticks }: Scale): Markup {
  const place = (at: number): number => Math.min(((at - startOf(call)) / spanMs) * 100, 100);
  const x = (at: number): string => percent(place(at));
  const attempts = call.attempts.slice(0, MAX_MARKS);
  const grid = ticks.map((tick) => x(startOf(call) + tick));
  const waits = attempts.flatMap(({ throttledAt, deadline }) =>
    throttledAt !== undefined && deadline !== undefined ? [{ throttledAt, deadline }] : [],
  );
  let labelled = -Infinity;
  const labels = attempts.map(({ at, status }) => {
    if (status === undefined || place(at) - labelled < LABEL_PERCENT) return undefined;
    labelled = place(at);
    return markup`<text x="${x(at)}" y="31" text-anchor="middle">${status || "reset"}</text>`;
  });
  return markup`<svg class="track" role="img" aria-label="${plural(call.attempts.length, "attempt")}: ${describeWait(call)}">${[
    grid.map((at) => markup`<line class="grid" x1="${at}" x2="${at}" y1="0" y2="21"/>`),
    markup`<line class="thread" x2="${x(attempts.at(-1)?.at ?? 0)}" y1="12" y2="12"/>`,
    attempts.map(
      ({ at, throttledAt = at }) =>
        markup`<line class="request" x1="${x(at)}" x2="${x(throttledAt)}" y1="12" y2="12"/>`,
    ),
    waits.map(
      ({ throttledAt, deadline }) =>
        markup`<rect class="band" x="${x(throttledAt)}" width="${percent(Math.max(place(deadline) - place(throttledAt), 0))}" y="7" height="10"/>`,
    ),
    waits.map(({ deadline }) =>
      deadline - startOf(call) > spanMs
        ? markup`<text x="100%" dx="3" y="15.5">»</text>`
        : markup`<line class="deadline" x1="${x(deadline)}" x2="${x(deadline)}" y1="3" y2="21"/>`,
    ),
    attempts.map((attempt) => mark(shapeOf(attempt), x(attempt.at), 12)),
    labels,
  ]}</svg>`;
}

function renderLane(call: ReportCall, track: Markup): Markup {
  const { host, path, query } = splitUrl(call.url);
  const broke = call.attempts.some(({ severity }) => severity === "violation");
  const item = call.item === undefined ? "" : ` · item ${shorten(call.item, 40)}`;
  return markup`<tr><td><code title="${shorten(call.url, 500)}">${call.method} ${shorten(path + query, 120)}</code><small>${shorten(host, 60)}${item} · at ${formatDuration(startOf(call))}</small></td>
<td>${track}</td>
<td><span class="${broke && "violation toned"}">${describeWait(call)}</span><small>${plural(call.attempts.length, "attempt")}, ${OUTCOME_LABELS[call.outcome]}</small></td></tr>\n`;
}

/** Up to `limit` calls in order of time; those with a violation are the last to be left out. */
function chooseCalls(calls: ReportCall[], limit: number): ReportCall[] {
  const chosen = new Set<ReportCall>();
  for (const wanted of ["violation", "warning", undefined]) {
    for (const call of calls) {
      if (chosen.size === limit) break;
      if (!wanted || call.attempts.some(({ severity }) => severity === wanted)) chosen.add(call);
    }
  }
  return [...chosen].toSorted((a, b) => startOf(a) - startOf(b));
}

/** One lane per call. Each starts at its own first attempt, so waits can be compared however long the session was. */
export function renderLanes(calls: ReportCall[], limit: number): Markup | undefined {
  if (calls.length === 0) return undefined;
  const shown = chooseCalls(calls, limit);
  const scale = scaleOf(shown);
  return markup`<table class="lanes"><thead><tr><th>Call</th><th>${renderAxis(scale)}</th><th>Wait</th></tr></thead>
<tbody>${shown.map((call) => renderLane(call, renderTrack(call, scale)))}</tbody></table>
${calls.length > limit && markup`<p class="more">${limit} of ${plural(calls.length, "call")}, those with findings first. The JSON report has them all.</p>`}`;
}

/** Lanes without their captions, to stand beside a sentence that says what happened. */
export function renderTracks(calls: ReportCall[], limit: number): Markup | undefined {
  if (calls.length === 0) return undefined;
  const shown = chooseCalls(calls, limit);
  const scale = scaleOf(shown);
  const more = calls.length - shown.length;
  return markup`${renderAxis(scale)}${shown.map((call) => renderTrack(call, scale))}${more > 0 && markup`<small>And ${plural(more, "more call")}</small>`}`;
}

export function renderActivity({ activity, summary }: Report): Markup {
  const peak = Math.max(1, ...activity.map(({ requests }) => requests));
  const bars = activity.map((slice, index) =>
    (["requests", "throttled", "violations"] as const).map((kind) => {
      const height = Math.min(Math.max(slice[kind] / peak, 0.04), 1).toFixed(3);
      return slice[kind] > 0 && markup`<path class="${kind}" d="M${index} 1v-${height}h.8V1z"/>`;
    }),
  );
  return markup`<div class="activity"><svg role="img" aria-label="Requests over time" viewBox="0 0 ${activity.length} 1" preserveAspectRatio="none">${bars}</svg>
<p><span>0</span><span>Requests over the whole session: throttled in blue, violations in red</span><span>${formatDuration(summary.durationMs)}</span></p></div>`;
}
