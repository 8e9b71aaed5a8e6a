import { formatDuration, plural } from "../../format";
import { groupFindings } from "../groups";
import { type Markup, markup } from "../markup";
import type { Report } from "../schema";
import type { Steps } from "../steps";
import { describeNotice, headline, shorten, VERDICT_LABELS } from "../wording";
import { renderFacts, renderFindings, renderScenarios } from "./findings";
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

const figure = (count: number): string => count.toLocaleString("en-US");

function renderVerdict(report: Report): Markup {
  const { verdict, summary, title, startedAt, scenarios } = report;
  const figures = [
    ["Requests", figure(summary.requests), ""],
    ["Throttled", figure(summary.throttled), ""],
    ["Violations", figure(summary.violations), summary.violations > 0 && "violation toned"],
    ["Warnings", figure(summary.warnings), summary.warnings > 0 && "warning toned"],
    ["Duration", formatDuration(summary.durationMs), ""],
  ] as const;
  return markup`<header>
<p class="masthead"><span><b>Retryscope</b> ${scenarios ? "audit" : "report"}</span><time>${startedAt.slice(0, 16).replace("T", " ")} UTC</time></p>
<div class="card"><div class="verdict ${verdict}"><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="12"/><path d="${VERDICT_ICONS[verdict]}"/></svg>
<div><h1>${VERDICT_LABELS[verdict]}</h1><p>${headline(report)}</p>${title && markup`<code class="muted">${shorten(title, 240)}</code>`}</div></div>
<dl class="figures">${figures.map(([label, value, tone]) => markup`<div><dt>${label}</dt><dd class="${tone}">${value}</dd></div>`)}</dl></div></header>`;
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
        (count) => markup`<td class="number ${count === 0 && "muted"}">${figure(count)}</td>`,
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

function settingText(value: unknown): string | undefined {
  if (value === null) return undefined;
  if (Array.isArray(value)) return value.join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

function renderSettings({ repeat, settings, changedSettings }: Report): Markup {
  // Nothing is injected into an imported file, so only the judge's settings mean anything there.
  const names = repeat ? Object.keys(settings) : ["presets", "toleranceMs", "maxRetries"];
  const facts = names.map((name) => {
    const first = settingText(settings[name]);
    const changed = name in changedSettings;
    return [
      name,
      changed ? `${first || "default"} → ${settingText(changedSettings[name]) || "default"}` : first,
    ] as const;
  });
  return markup`<h2>${repeat ? "Repeat this run" : "Settings"}</h2>
<article class="card">${repeat && markup`<pre>${repeat}</pre>`}${renderFacts(Object.fromEntries(facts), "settings")}</article>`;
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
  if (report.scenarios) {
    yield renderScenarios(report.scenarios).text;
  } else {
    yield renderFindings(yield* groupFindings(report.findings))?.text ?? "";
    yield renderTimeline(report)?.text ?? "";
    yield renderEndpoints(report)?.text ?? "";
  }
  yield markup`${renderNotices(report)}${renderSettings(report)}</main></body></html>\n`.text;
}
