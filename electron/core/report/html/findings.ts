import { formatCount, formatDuration, plural } from "../../format";
import { splitUrl } from "../../url";
import type { FindingGroup } from "../groups";
import { type Markup, markup } from "../markup";
import type { ReportFinding } from "../schema";
import { shorten } from "../wording";

const MAX_GROUPS = 50;
const MAX_OCCURRENCES = 5;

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
${more > 0 && markup`<p class="more">And ${formatCount(more)} more.</p>`}`;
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
