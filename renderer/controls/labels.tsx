import type { ReactNode } from "react";
import { VERDICT_LABELS } from "../../electron/core/report/wording";
import type { ResponseSource } from "../../electron/core/session/events";
import { ToneIcon } from "./tone-icon";

const SOURCES: Record<ResponseSource, { label: string; title: string }> = {
  injected: { label: "injected", title: "Made by Retryscope; the API never saw this request" },
  offline: { label: "offline", title: "The preset's own success response" },
  upstream: { label: "real", title: "The API's own answer" },
  proxy: { label: "proxy", title: "Retryscope could not get an answer from the API" },
};

export function SourceLabel({ source }: { source?: ResponseSource }): ReactNode {
  if (!source) return null;
  return (
    <span className={source === "injected" ? "badge" : "muted"} title={SOURCES[source].title}>
      {SOURCES[source].label}
    </span>
  );
}

export function StatusLabel({ status, throttled }: { status?: number; throttled?: unknown }): ReactNode {
  if (!status) return <span className="muted">{status === 0 ? "no answer" : "pending"}</span>;
  return <span className={throttled ? "status tone-warning" : "status"}>{status}</span>;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
}

const VERDICT_TONES = { pass: "kept", warn: "warning", fail: "violation", inconclusive: "unknown" } as const;

export function VerdictLabel({ verdict }: { verdict: keyof typeof VERDICT_TONES }): ReactNode {
  return (
    <span className={`status tone-${VERDICT_TONES[verdict]}`}>
      <span aria-hidden>
        <ToneIcon tone={VERDICT_TONES[verdict]} />
      </span>
      {VERDICT_LABELS[verdict]}
    </span>
  );
}

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function formatStart({ startedAt }: { startedAt: number }): string {
  return dates.format(startedAt);
}
