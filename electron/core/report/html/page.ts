import { formatCount, formatDuration, plural } from "../../format";
import { groupFindings } from "../groups";
import { type Markup, markup } from "../markup";
import type { Report } from "../schema";
import type { Steps } from "../steps";
import { describeNotice, headline, shorten, VERDICT_LABELS } from "../wording";
import { renderFindings } from "./findings";
import { renderScenarios } from "./scenarios";
import { renderSettings } from "./settings";
import { STYLE } from "./style";
import { LEGEND, renderActivity, renderLanes } from "./timeline";

const MAX_LANES = 100;
const MAX_ENDPOINTS = 25;
const MAX_NOTICES = 20;

const VERDICT_ICONS = {
  pass: "m7.5 12.3 3 3 6-6.3",
  fail: "m8.5 8.5 7 7m0-7-7 7",
  inconclusive: "M9.3 9.4a2.8 2.8 0 1 1 4.2 2.4c-.9.5-1.5 1-1.5 1.9M12 17v.1",
};

function renderFigures({ summary, scenarios }: Report): Markup[] {
  const scored = (wanted: string): number =>
    scenarios?.filter(({ verdict }) => verdict === wanted).length ?? 0;
  const figures: [label: string, count: number, tone?: string][] = scenarios
    ? [
        ["Failed", scored("fail"), "fail"],
        ["Warned", scored("warn"), "warn"],
        ["Inconclusive", scored("inconclusive")],
        ["Passed", scored("pass")],
      ]
    : [
        ["Requests", summary.requests],
        ["Throttled", summary.throttled],
        ["Violations", summary.violations, "violation"],
        ["Warnings", summary.warnings, "warning"],
      ];
  return figures.map(
    ([label, count, tone]) =>
      markup`<div><dt>${label}</dt><dd class="${count > 0 && tone && `${tone} toned`}">${formatCount(count)}</dd></div>`,
  );
}

function renderVerdict(report: Report): Markup {
  const { verdict, summary, title, startedAt, scenarios } = report;
  return markup`<header>
<p class="masthead"><span><b>Retryscope</b> ${scenarios ? "audit" : "report"}</span><time>${startedAt.slice(0, 16).replace("T", " ")} UTC</time></p>
<div class="card"><div class="verdict ${verdict}"><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="12"/><path d="${VERDICT_ICONS[verdict]}"/></svg>
<div><h1>${VERDICT_LABELS[verdict]}</h1><p>${headline(report)}</p>${title && markup`<code class="muted">${shorten(title, 240)}</code>`}</div></div>
<dl class="figures">${renderFigures(report)}<div><dt>Duration</dt><dd>${formatDuration(summary.durationMs)}</dd></div></dl></div></header>`;
}

function renderTimeline(report: Report): Markup | undefined {
  if (report.summary.requests === 0) return undefined;
  const lanes = renderLanes(report.calls, MAX_LANES);
  return markup`<h2>Timeline</h2><div class="card">${renderActivity(report)}${lanes && [lanes, LEGEND]}</div>`;
}

function renderEndpoints({ endpoints }: Report): Markup | undefined {
  if (endpoints.length === 0) return undefined;
  const rows = endpoints
    .toSorted((a, b) => b.violations - a.violations || b.throttled - a.throttled || b.requests - a.requests)
    .slice(0, MAX_ENDPOINTS)
    .map(({ endpoint, requests, throttled, violations, warnings }) => {
      const cells = [requests, throttled, violations, warnings].map(
        (count) => markup`<td class="number ${count === 0 && "muted"}">${formatCount(count)}</td>`,
      );
      return markup`<tr><td><code>${shorten(endpoint, 200)}</code></td>${cells}</tr>`;
    });
  const heads = ["Requests", "Throttled", "Violations", "Warnings"].map(
    (name) => markup`<th class="number">${name}</th>`,
  );
  const more = endpoints.length - rows.length;
  return markup`<h2>Endpoints</h2><div class="card"><table><thead><tr><th>Endpoint</th>${heads}</tr></thead><tbody>${rows}</tbody></table>
${more > 0 && markup`<p class="more">And ${plural(more, "more endpoint")}.</p>`}</div>`;
}

function renderNotices({ notices }: Report): Markup | undefined {
  if (notices.length === 0) return undefined;
  const items = notices.slice(0, MAX_NOTICES).map((notice) => markup`<li>${describeNotice(notice)}</li>`);
  return markup`<h2>Other traffic</h2><div class="card"><ul>${items}</ul></div>`;
}

/** One file with no script, whose policy lets it load nothing. */
export function* renderHtml(report: Report): Steps {
  yield markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${VERDICT_LABELS[report.verdict]} · Retryscope${report.title && ` · ${shorten(report.title, 60)}`}</title>
<style>${STYLE}</style></head>
<body>${renderVerdict(report)}<main>\n`.text;
  if (report.scenarios && report.summary.requests > 0) {
    yield renderScenarios(report.scenarios).text;
  } else {
    yield renderFindings(yield* groupFindings(report.findings))?.text ?? "";
    yield renderTimeline(report)?.text ?? "";
  }
  yield markup`${renderEndpoints(report)}${renderNotices(report)}${renderSettings(report)}</main></body></html>\n`
    .text;
}
