import { collectCalls } from "../report/calls";
import { repeatCommand, withCalledPresets } from "../report/repeat";
import type { Report, ReportScenario } from "../report/schema";
import { finish, type Steps } from "../report/steps";
import { tallyTraffic } from "../report/tallies";
import { DEFAULT_SETTINGS } from "../settings";
import type { AuditProgress, ScenarioResult } from "./types";

/** A scenario that the command's requests do not reach leaves a pass standing. An unfinished audit is no pass. */
function overallVerdict(
  audit: AuditProgress,
  results: ScenarioResult[],
): Pick<Report, "verdict"> & { reason?: string } {
  if (results.some(({ verdict }) => verdict === "fail")) return { verdict: "fail" };
  if (results.length < audit.scenarios.length)
    return { verdict: "inconclusive", reason: "The audit was stopped before every scenario had run." };
  if (results.some(({ verdict }) => verdict !== "inconclusive")) return { verdict: "pass" };
  return { verdict: "inconclusive", reason: results[0]?.evidence };
}

function* reportScenario(result: ScenarioResult): Steps<ReportScenario> {
  const { id, title, verdict, evidence, causeId, cause, fix, note, durationMs, sessions, rows } = result;
  const calls = yield* collectCalls(result.attempts, (exchange) => rows[exchange]?.status);
  return { id, title, verdict, evidence, causeId, cause, fix, note, durationMs, sessions, calls };
}

type AuditReport = Report & { scenarios: ReportScenario[] };

export function* auditReportSteps(audit: AuditProgress): Steps<AuditReport> {
  const { settings = DEFAULT_SETTINGS, options = [], startedAt = 0, durationMs = 0 } = audit.run ?? {};
  const results = audit.scenarios.flatMap(({ result }) => result ?? []);
  const rows = results.flatMap((result) => result.rows);
  const judged = results.flatMap((result) => result.findings);
  const { findings, endpoints, presets } = yield* tallyTraffic(rows, judged, durationMs);
  const scenarios: ReportScenario[] = [];
  for (const result of results) scenarios.push(yield* reportScenario(result));
  const count = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  const { verdict, reason } = overallVerdict(audit, results);
  return {
    version: 1,
    verdict,
    summary: {
      requests: rows.length,
      throttled: rows.filter((row) => row.throttled).length,
      injected: rows.filter((row) => row.source === "injected").length,
      violations: count("violation"),
      warnings: count("warning"),
      notes: count("note"),
      waiting: scenarios.flatMap(({ calls }) => calls).filter(({ outcome }) => outcome === "waiting").length,
      durationMs,
      inconclusiveReason: reason,
    },
    origin: "audit",
    title: audit.command,
    startedAt: new Date(startedAt).toISOString(),
    repeat: repeatCommand(["audit", ...options], withCalledPresets(settings, presets), audit.command),
    settings: { ...settings },
    changedSettings: {},
    scenarios,
    findings,
    endpoints,
    calls: [],
    activity: [],
    notices: [],
  };
}

export function buildAuditReport(audit: AuditProgress): AuditReport {
  return finish(auditReportSteps(audit));
}
