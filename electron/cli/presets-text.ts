import { formatCount, formatDuration } from "../core/format";
import { isDefaultFault } from "../core/presets/compile";
import type { Limit, Preset } from "../core/presets/schema";
import { type Colours, plain } from "./terminal-style";

export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => plain(cell)));
  const widths = (cells[0] ?? []).map((_, index) =>
    cells.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function describePreset(preset: Preset, colours: Colours): string[] {
  const faults = Object.entries(preset.faults);
  const limits = Object.entries(preset.limits);
  const doubts = [...faults, ...limits].flatMap(([id, { unconfirmed }]) =>
    unconfirmed ? [`${id}: ${unconfirmed}`] : [],
  );
  const sections: Record<string, string[][]> = {
    URLs: preset.urls.length > 0 ? preset.urls.map((url) => [url]) : [["Those that you give with --watch"]],
    [`Faults (--fault ID; those with * are injected by default, into ${preset.failureRate}% of requests)`]:
      faults.map(([id, fault]) => [
        isDefaultFault(id, fault) ? `${id} *` : id,
        fault.description ?? fault.action ?? String(fault.status),
      ]),
    Limits: limits.map(([id, limit]) => [id, sizeOf(limit), limit.description ?? ""]),
    Options: Object.entries(preset.options),
    Sources: preset.sources.map((source) => [source]),
    Unconfirmed: [...preset.unconfirmed, ...doubts].map((doubt) => [doubt]),
  };
  return [
    `${colours.bold(plain(preset.name))} (${[preset.id, ...preset.aliases].join(", ")})`,
    ...(preset.description ? [plain(preset.description)] : []),
    ...Object.entries(sections).flatMap(([title, rows]) =>
      rows.length > 0 ? ["", colours.bold(title), ...columns(rows).map((line) => `  ${line}`)] : [],
    ),
  ];
}

function sizeOf({ kind, size, seconds }: Limit): string {
  const amount = formatCount(size);
  if (kind === "concurrency") return `${amount} at once`;
  return `${amount} ${kind === "bucket" ? "refilled over" : "per"} ${formatDuration(seconds * 1000)}`;
}
