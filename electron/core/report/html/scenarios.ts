import { groupByCause, worstFirst } from "../groups";
import { type Markup, markup } from "../markup";
import type { ReportScenario } from "../schema";
import { VERDICT_LABELS } from "../wording";
import { renderFacts } from "./findings";
import { LEGEND, renderTracks } from "./timeline";

const MAX_TRACKS = 4;

const pill = ({ verdict }: ReportScenario): Markup =>
  markup`<span class="pill ${verdict}">${VERDICT_LABELS[verdict]}</span>`;

function renderCause(scenarios: [ReportScenario, ...ReportScenario[]]): Markup {
  const [first] = scenarios;
  const links = scenarios.map(
    ({ id }, index) => markup`${index > 0 && ", "}<a href="#${id}"><code>${id}</code></a>`,
  );
  return markup`<article class="card">
<div class="head">${pill(first)}<h3>${first.causeId}</h3><span class="muted">in ${links}</span></div>
${renderFacts({ Seen: `${first.evidence} ${first.note ?? ""}`, Cause: first.cause, Fix: first.fix })}</article>\n`;
}

function renderScenario(scenario: ReportScenario): Markup {
  const { id, title, evidence, note, calls } = scenario;
  return markup`<tr id="${id}"><td>${pill(scenario)}</td>
<td><b>${title}</b> <code class="muted">${id}</code><p>${evidence} <span class="muted">${note}</span></p></td>
<td>${renderTracks(calls, MAX_TRACKS)}</td></tr>\n`;
}

/** Each cause once, with its fix, then every scenario with its timeline. */
export function renderScenarios(scenarios: ReportScenario[]): Markup {
  const causes = groupByCause(scenarios);
  return markup`${causes.length > 0 && markup`<h2>What to change</h2>${causes.map(renderCause)}`}
<h2>Scorecard</h2><div class="card"><table class="scorecard">
<thead><tr><th>Verdict</th><th>Scenario</th><th>Timeline</th></tr></thead>
<tbody>${worstFirst(scenarios).map(renderScenario)}</tbody></table>${LEGEND}</div>`;
}
