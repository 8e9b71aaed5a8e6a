import picocolors from "picocolors";
import type { ScenarioVerdict } from "../core/audit/types";
import type { Severity } from "../core/judge/types";
import { printable, shorten } from "../core/report/wording";

export interface Terminal {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

export type Colours = ReturnType<typeof picocolors.createColors>;

export function coloursOf(stream: Terminal): Colours {
  return picocolors.createColors(
    Boolean(stream.isTTY) && !process.env["NO_COLOR"] && process.env["TERM"] !== "dumb",
  );
}

export const TONES = {
  pass: { sign: "✓", colour: "green" },
  warn: { sign: "!", colour: "yellow" },
  warning: { sign: "!", colour: "yellow" },
  fail: { sign: "✗", colour: "red" },
  violation: { sign: "✗", colour: "red" },
  inconclusive: { sign: "?", colour: "cyan" },
  note: { sign: "·", colour: "dim" },
} as const satisfies Record<ScenarioVerdict | Severity, { sign: string; colour: keyof Colours }>;

/** Captured text, made safe and short enough for a terminal. */
export function plain(text: string, length = 600): string {
  return shorten(printable(text), length);
}

/** Indented `Label  text` lines, leaving out those without text. */
export function labelled(colours: Colours, facts: Record<string, string | undefined>): string {
  return Object.entries(facts)
    .map(([label, text]) => (text ? `    ${colours.dim(label.padEnd(5))}  ${plain(text)}\n` : ""))
    .join("");
}
