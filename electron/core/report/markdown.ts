import { plural } from "../format";
import { type FindingGroup, groupByCause, groupFindings, worstFirst } from "./groups";
import type { Report, ReportFinding, ReportScenario } from "./schema";
import type { Steps } from "./steps";
import { describeNotice, headline, printable, shorten, VERDICT_LABELS } from "./wording";

/** With texts cut to `MAX_TEXT`, a report stays within the 65,536 characters of a pull request comment. */
const MAX_GROUPS = 15;
const MAX_NOTICES = 5;
const MAX_TEXT = 500;

const ICONS = {
  pass: "✅",
  warn: "⚠️",
  fail: "❌",
  inconclusive: "❔",
  violation: "❌",
  warning: "⚠️",
  note: "ℹ️",
};

function code(value: string, length = MAX_TEXT): string {
  const shown = shorten(printable(value), length);
  const fence = "`".repeat(Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return shown.includes("`") ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}

/** GitHub makes links of URLs, mentions and issue numbers even when they are escaped; only code is left alone. */
const LINKABLE = /(:\/\/|www\.|@|#\d)/i;

function text(value: string): string {
  return shorten(printable(value), MAX_TEXT)
    .split(" ")
    .map((word) =>
      LINKABLE.test(word) && !word.includes("|")
        ? code(word)
        : word.replace(/[\\`*_[\]<>|~&$!#@]|:(?=\/)/g, "\\$&"),
    )
    .join(" ");
}

function advice({ evidence, cause, fix }: { evidence?: string; cause?: string; fix?: string }): string {
  const lines = Object.entries({ Seen: evidence, Cause: cause, Fix: fix });
  return lines.map(([label, value]) => (value ? `- **${label}:** ${text(value)}\n` : "")).join("");
}

function renderGroup({ rule, severity, endpoint, findings }: FindingGroup<ReportFinding>): string {
  const [first] = findings;
  const heading = `### ${ICONS[severity]} ${text(first.title)}`;
  return `${heading}\n\n${plural(findings.length, severity)} of ${code(rule)} on ${code(endpoint)}\n\n${advice(first)}\n`;
}

function* renderScorecard(scenarios: ReportScenario[]): Steps {
  for (const group of groupByCause(scenarios)) {
    const [{ verdict, causeId = "", cause, fix }] = group;
    const ids = group.map(({ id }) => code(id)).join(", ");
    yield `### ${ICONS[verdict]} ${text(causeId)}\n\nIn ${ids}\n\n${advice({ cause, fix })}\n`;
  }
  yield "| Scenario | Verdict | What happened |\n| --- | --- | --- |\n";
  for (const { id, verdict, evidence, note = "" } of worstFirst(scenarios))
    yield `| ${code(id)} | ${ICONS[verdict]} ${verdict} | ${text(`${evidence} ${note}`.trim())} |\n`;
  yield "\n";
}

function* renderFindings(findings: ReportFinding[]): Steps {
  const groups = yield* groupFindings(findings);
  yield* groups.slice(0, MAX_GROUPS).map(renderGroup);
  if (groups.length > MAX_GROUPS)
    yield `The JSON report has ${plural(groups.length - MAX_GROUPS, "more group")} of findings.\n\n`;
}

export function* renderMarkdown(report: Report): Steps {
  const { verdict, title, scenarios, notices, repeat } = report;
  yield `## ${ICONS[verdict]} Retryscope${scenarios ? " audit" : ""}: ${VERDICT_LABELS[verdict]}\n\n`;
  yield `${text(headline(report))}${title ? ` From ${code(title)}.` : ""}\n\n`;
  yield* scenarios && report.summary.requests > 0
    ? renderScorecard(scenarios)
    : renderFindings(report.findings);
  for (const notice of notices.slice(0, MAX_NOTICES)) yield `> Note: ${text(describeNotice(notice))}\n\n`;
  if (repeat) yield `To repeat: ${code(repeat, 4000)}\n`;
}
