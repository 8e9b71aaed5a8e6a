import type { Finding } from "../judge/types";
import { worstFirst } from "../report/groups";
import { type Diagnosis, diagnoseEarlyRetry, type Observe } from "./diagnose";
import { grade, type Grade, lenient } from "./grade";
import { findingsOf, type Observation } from "./observation";
import type { Scenario } from "./scenarios";
import { settleStorm } from "./storm";
import { joinRuns } from "./timeline";
import type { ScenarioResult } from "./types";

const SHORT_WAIT_SCENARIOS = new Set(["seconds", "past-date"]);

const MALFORMED_VALUE: Diagnosis = {
  causeId: "malformed-no-delay",
  cause:
    "A Retry-After that cannot be parsed becomes no delay at all: the client hands NaN or 0 to its timer.",
  fix: "Treat an unreadable Retry-After as absent, and back off exponentially with jitter.",
};

type Examined = Grade & { run: Observation };

function withCause(run: Observation, rule: Finding["rule"], diagnosis: Diagnosis): Observation {
  const { cause, fix, doubtful } = diagnosis;
  const explain = (finding: Finding): Finding =>
    finding.rule === rule
      ? { ...finding, cause, fix, causeId: undefined, severity: doubtful ? "warning" : finding.severity }
      : finding;
  return {
    ...run,
    attempts: run.attempts.map((attempt) => ({ ...attempt, findings: attempt.findings.map(explain) })),
  };
}

async function examineRun(scenario: Scenario, first: Observation, observe: Observe): Promise<Examined> {
  const run = lenient(await settleStorm(first, observe));
  const mustRetry = SHORT_WAIT_SCENARIOS.has(scenario.id);
  const broken = findingsOf(run).find(({ rule }) => rule === "early-retry" || rule === "retry-storm");
  const diagnosis =
    broken?.rule === "early-retry"
      ? await diagnoseEarlyRetry(run, broken, observe)
      : scenario.id === "junk-header" && MALFORMED_VALUE;
  if (!broken || !diagnosis) return { run, ...grade(run, mustRetry) };
  const explained = withCause(run, broken.rule, diagnosis);
  const { causeId, cause, fix } = diagnosis;
  return { run: explained, ...grade(explained, mustRetry), causeId, cause, fix };
}

/** Runs a scenario's trials, and any others that it takes to name a cause. */
export async function examine(scenario: Scenario, observe: Observe): Promise<ScenarioResult> {
  const examined = await Promise.all(
    scenario.trials.map(async (trial) => examineRun(scenario, await observe(trial), observe)),
  );
  const { run: worstRun, ...worst } = worstFirst(examined)[0]!;
  const runs = examined.map(({ run }) => run);
  const evidence = new Set(examined.map((run) => run.evidence));
  const { rows, attempts } = joinRuns(runs);
  return {
    id: scenario.id,
    title: scenario.title,
    ...worst,
    evidence: [...evidence].join(" "),
    durationMs: runs.reduce((sum, run) => sum + run.now, 0),
    rows,
    attempts,
    findings: attempts.flatMap(({ findings }) => findings),
    sessions: runs.flatMap(({ session }) => session ?? []),
    output: worstRun.output,
  };
}
