import type { Rule, Severity } from "../judge/types";

/** Each is also the extension of its file; `xml` is JUnit. */
export const REPORT_FORMATS = ["html", "json", "md", "har", "xml"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface ComparedFinding {
  rule: Rule;
  severity: Severity;
  endpoint: string;
  before: number;
  after: number;
}

/** Findings by rule and endpoint in two sessions. */
export interface Comparison {
  removed: ComparedFinding[];
  added: ComparedFinding[];
  remaining: ComparedFinding[];
}
