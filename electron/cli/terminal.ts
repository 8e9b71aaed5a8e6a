import { plural } from "../core/format";
import { groupFindings } from "../core/report/groups";
import type { Report } from "../core/report/schema";
import { finish } from "../core/report/steps";
import { headline, VERDICT_LABELS } from "../core/report/wording";
import type { SessionState } from "../core/session/session-state";
import { EXIT, exitCodeOf, type OutcomeOptions } from "./options";
import { coloursOf, labelled, plain, type Terminal, TONES } from "./terminal-style";

export { followSession } from "./terminal-live";

const MAX_GROUPS = 8;

export function printVerdict(
  report: Pick<Report, "verdict" | "summary" | "scenarios">,
  stream: Terminal,
): void {
  const colours = coloursOf(stream);
  const label = colours[TONES[report.verdict].colour](VERDICT_LABELS[report.verdict].toUpperCase());
  stream.write(`\n${colours.bold(label)}  ${plain(headline(report))}\n`);
}

/** The findings by rule and endpoint, then the verdict. */
export function printSummary(state: SessionState, stream: Terminal): void {
  const colours = coloursOf(stream);
  const groups = finish(groupFindings(state.findings()));
  for (const { rule, severity, endpoint, findings } of groups.slice(0, MAX_GROUPS)) {
    const [{ title, evidence, cause, fix }] = findings;
    const { sign, colour } = TONES[severity];
    stream.write(
      `\n${colours[colour](`${sign} ${plain(title)}`)}  ${colours.dim(`${rule}, ${plural(findings.length, severity)}`)}\n` +
        labelled(colours, { Where: endpoint, Seen: evidence, Cause: cause, Fix: fix }),
    );
  }
  if (groups.length > MAX_GROUPS)
    stream.write(
      `\nAnd ${plural(groups.length - MAX_GROUPS, "more group")} of findings: --report FILE.json lists all.\n`,
    );

  const summary = state.summary();
  printVerdict({ verdict: summary.verdict, summary }, stream);
  const { seed } = state.settings;
  if (summary.injected > 0 && seed !== null)
    stream.write(colours.dim(`Repeat these faults with --seed ${seed}\n`));
}

/** The exit code, after a last word on the reports that were written and on a pass that fails all the same. */
export function conclude(
  summary: Parameters<typeof exitCodeOf>[0]["summary"],
  { report: files = [], failOn }: OutcomeOptions,
  commandFailed = false,
): number {
  if (files.length > 0) console.error(`Wrote ${files.join(", ")}`);
  const exitCode = exitCodeOf({ summary, failOn, commandFailed });
  if (exitCode === EXIT.finding && summary.verdict !== "fail")
    console.error("Under --fail-on warning, the warnings fail this run.");
  return exitCode;
}
