import { formatDuration, plural } from "../../format";
import { splitUrl } from "../../url";
import { type FindingGroup, worstFirst } from "../groups";
import { type Markup, markup } from "../markup";
import type { ReportFinding, ReportScenario } from "../schema";
import { shorten, VERDICT_LABELS } from "../wording";
import { LEGEND, renderLanes } from "./timeline";

const MAX_GROUPS = 50;
const MAX_OCCURRENCES = 5;
const MAX_SCENARIO_LANES = 8;

export function renderFacts(facts: Record<string, string | undefined>, kind = ""): Markup {
  const rows = Object.entries(facts).map(
    ([label, value]) => value && markup`<dt>${label}</dt><dd>${shorten(value, 2000)}</dd>`,
  );
  return markup`<dl class="facts ${kind}">${rows}</dl>`;
}

function renderOccurrences(findings: ReportFinding[]): Markup {
  const columns = (
    [
      ["Asked", "askedMs"],
      ["Waited", "waitedMs"],
      ["Too soon by", "earlyByMs"],
    ] as const
  ).filter(([, field]) => findings[0]?.[field] !== undefined);
  const rows = findings.slice(0, MAX_OCCURRENCES).map((finding) => {
    const { path, query } = splitUrl(finding.url);
    const cells = [finding.at, ...columns.map(([, field]) => finding[field])].map(
      (ms) => markup`<td class="number">${ms !== undefined && formatDuration(ms)}</td>`,
    );
    return markup`<tr><td><code>${shorten(path + query, 160)}</code></td>${cells}</tr>`;
  });
  const more = findings.length - rows.length;
  return markup`<table><thead><tr><th>Request</th><th class="number">At</th>${columns.map(([label]) => markup`<th class="number">${label}</th>`)}</tr></thead><tbody>${rows}</tbody></table>
${more > 0 && markup`<p class="more">And ${more.toLocaleString("en-US")} more.</p>`}`;
}

function renderGroup({ rule, severity, endpoint, findings }: FindingGroup<ReportFinding>): Markup {
  const [{ title, evidence, cause, fix }] = findings;
  return markup`<article class="card ${severity}">
<div class="head"><span class="pill">${plural(findings.length, severity)}</span><h3>${title}</h3><code class="muted">${rule}</code><code>${shorten(endpoint, 200)}</code></div>
${renderFacts({ Seen: evidence, Cause: cause, Fix: fix })}
${findings.length > 1 && renderOccurrences(findings)}</article>\n`;
}

export function renderFindings(groups: FindingGroup<ReportFinding>[]): Markup | undefined {
  if (groups.length === 0) return undefined;
  const more = groups.length - MAX_GROUPS;
  return markup`<h2>Findings</h2>${groups.slice(0, MAX_GROUPS).map(renderGroup)}
${more > 0 && markup`<p class="more">The JSON report has ${plural(more, "more group")} of findings.</p>`}`;
}

const pill = ({ verdict }: ReportScenario): Markup =>
  markup`<span class="pill ${verdict}">${VERDICT_LABELS[verdict]}</span>`;

function renderScenario(scenario: ReportScenario): Markup {
  const { id, title, evidence, causeId, cause, fix, note, calls, durationMs } = scenario;
  return markup`<article class="card" id="${id}">
<div class="head">${pill(scenario)}<h3>${title}</h3><code class="muted">${id}</code><span class="muted">${formatDuration(durationMs)}</span></div>
${renderFacts({ Seen: evidence, Cause: cause && `${cause} (${causeId})`, Fix: fix, Note: note })}
${renderLanes(calls, MAX_SCENARIO_LANES)}</article>\n`;
}

export function renderScenarios(scenarios: ReportScenario[]): Markup {
  const rows = scenarios.map(
    (scenario) =>
      markup`<tr><td>${pill(scenario)}</td><td><a href="#${scenario.id}"><code>${scenario.id}</code></a></td><td>${scenario.cause ?? scenario.evidence} <span class="muted">${scenario.note}</span></td></tr>`,
  );
  return markup`<h2>Scorecard</h2>
<div class="card"><table class="scorecard"><thead><tr><th>Verdict</th><th>Scenario</th><th>Result</th></tr></thead><tbody>${rows}</tbody></table></div>
<h2>Scenarios</h2>${worstFirst(scenarios).map(renderScenario)}${LEGEND}`;
}
