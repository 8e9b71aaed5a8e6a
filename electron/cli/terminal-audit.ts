import type { AuditProgress, ScenarioResult } from "../core/audit/types";
import { plural } from "../core/format";
import { groupByCause } from "../core/report/groups";
import { type Colours, coloursOf, labelled, plain, type Terminal, TONES } from "./terminal-style";

const OUTPUT_LINES = 8;

function verdictOf({ verdict }: ScenarioResult, colours: Colours): string {
  const { sign, colour } = TONES[verdict];
  return colours[colour](`${sign} ${verdict.padEnd(4)}`);
}

/** Prints each scenario as it ends. On a terminal, a last line that is rewritten says what is running. */
export function followAudit(stream: Terminal): (progress: AuditProgress) => void {
  const colours = coloursOf(stream);
  const printed = new Set<string>();
  let statusLength = 0;
  return ({ scenarios, running }) => {
    let text = statusLength > 0 ? `\r${" ".repeat(statusLength)}\r` : "";
    for (const { id, result } of scenarios) {
      if (!result || printed.has(id)) continue;
      printed.add(id);
      if (!stream.isTTY) text += `[${printed.size}/${scenarios.length}] ${id}: ${result.verdict}\n`;
    }
    if (stream.isTTY && running) {
      const bar = scenarios.map(({ result }) =>
        result ? colours[TONES[result.verdict].colour](TONES[result.verdict].sign) : colours.dim("·"),
      );
      const names = scenarios.flatMap(({ id, state }) => (state === "running" ? id : [])).join(", ");
      const room = (stream.columns || 80) - bar.length - 1;
      const label =
        room > 10
          ? plain(`  ${printed.size} of ${scenarios.length}${names && `, running ${names}`}`, room)
          : "";
      text += bar.join("") + label;
      statusLength = bar.length + label.length;
    }
    if (text) stream.write(text);
  };
}

/** A line for each scenario, then each distinct cause once, with its fix. */
export function printScorecard({ scenarios }: AuditProgress, stream: Terminal): void {
  const colours = coloursOf(stream);
  const results = scenarios.flatMap(({ result }) => result ?? []);
  const width = Math.max(...results.map(({ id }) => id.length));
  const verdictWidth = Math.max(...results.map(({ verdict }) => verdict.length));
  const untested = results.every(({ rows }) => rows.length === 0);
  let text = untested ? "" : "\n";
  for (const result of untested ? [] : results) {
    const padding = " ".repeat(verdictWidth - result.verdict.length);
    const note = result.note ? ` ${colours.dim(plain(result.note))}` : "";
    text += `${verdictOf(result, colours)}${padding}  ${result.id.padEnd(width)}  ${plain(result.evidence)}${note}\n`;
  }

  for (const group of groupByCause(results)) {
    const [first] = group;
    const ids = group.map(({ id }) => id);
    const { sign, colour } = TONES[first.verdict];
    text += `\n${colours[colour](`${sign} ${first.causeId}`)}  ${colours.dim(`in ${ids.join(", ")}`)}\n`;
    text += labelled(colours, { Cause: first.cause, Fix: first.fix });
  }

  const telling = untested ? results[0] : results.find(({ commandFailed }) => commandFailed);
  if (untested && telling?.note) text += `\n${plain(telling.note)}\n`;
  if (telling?.output.trim()) {
    const lines = telling.output.trimEnd().split(/\r?\n/).slice(-OUTPUT_LINES);
    text += `\nThe last ${plural(lines.length, "line")} of the command's output:\n`;
    text += lines.map((line) => `    ${colours.dim(plain(line.replaceAll("\t", "  "), 200))}\n`).join("");
  }
  stream.write(text);
}
