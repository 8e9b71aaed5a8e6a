import type { Attempt, Finding } from "../judge/types";
import type { Row } from "../session/types";
import type { Settings } from "../settings";

export type ScenarioVerdict = "pass" | "warn" | "fail" | "inconclusive";

export interface ScenarioResult {
  id: string;
  title: string;
  verdict: ScenarioVerdict;
  /** What was injected and what the command did. */
  evidence: string;
  causeId?: string;
  cause?: string;
  fix?: string;
  /** Says so when a long wait was watched only briefly, or a hung command was stopped. */
  note?: string;
  /** The command failed for a reason of its own, not because it was throttled. */
  commandFailed?: true;
  durationMs: number;
  /** The scenario's timeline. */
  rows: Row[];
  attempts: Attempt[];
  findings: Finding[];
  /** Ids of the stored sessions, one per run of the command. */
  sessions: string[];
  /** The end of the command's output. */
  output: string;
}

export interface AuditProgress {
  command: string;
  running: boolean;
  /** Known once the audit has begun. */
  run?: {
    settings: Settings;
    /** The audit's own options, as the command line has them. */
    options: string[];
    startedAt: number;
    durationMs: number;
  };
  scenarios: { id: string; title: string; state: "queued" | "running" | "done"; result?: ScenarioResult }[];
}
