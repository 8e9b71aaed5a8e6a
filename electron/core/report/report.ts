import type { Attempt, Finding } from "../judge/types";
import type { SessionState } from "../session/session-state";
import type { Row } from "../session/types";
import type { Settings } from "../settings";
import { collectCalls } from "./calls";
import { repeatCommand, withCalledPresets } from "./repeat";
import type { Report } from "./schema";
import { finish, type Steps } from "./steps";
import { tallyTraffic } from "./tallies";

export type { Report } from "./schema";

/** One at a time, since wording the findings of a large session all at once would stall a capture. */
function* attemptsOf({ judge }: SessionState, findings: Finding[]): Iterable<Attempt> {
  for (let id = 0; id < judge.attemptCount; id++) {
    const attempt = judge.attempt(id);
    findings.push(...attempt.findings);
    yield attempt;
  }
}

function* rowsOf(state: SessionState, count: number): Iterable<Row> {
  for (let id = 0; id < count; id++) yield state.row(id);
}

function changedSettings(first: Settings, last: Settings): Report["changedSettings"] {
  return Object.fromEntries(
    Object.entries(last).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(first[name as keyof Settings]),
    ),
  );
}

export function* reportSteps(state: SessionState): Steps<Report> {
  const judged: Finding[] = [];
  const calls = yield* collectCalls(attemptsOf(state, judged), (exchange) => state.row(exchange).status);
  // With no pause since the last attempt was read, so that the totals match while a capture goes on.
  const { verdict, ...summary } = state.summary();
  const rows = rowsOf(state, state.rowCount);

  const { origin, title, startedAt, settings } = state.header;
  const { findings, endpoints, activity, presets } = yield* tallyTraffic(rows, judged, summary.durationMs);
  return {
    version: 1,
    verdict,
    summary,
    origin,
    title,
    startedAt: new Date(startedAt).toISOString(),
    repeat:
      origin === "capture" ? repeatCommand(["run"], withCalledPresets(settings, presets), title) : undefined,
    settings: { ...settings },
    changedSettings: changedSettings(settings, state.settings),
    findings: findings.toSorted((a, b) => a.at - b.at),
    endpoints,
    calls,
    activity,
    notices: state.notices().map(({ kind, host, count, detail }) => ({ kind, host, count, detail })),
  };
}

/** The JSON report, all at once. */
export function buildReport(state: SessionState): Report {
  return finish(reportSteps(state));
}
