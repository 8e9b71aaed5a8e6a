import { useMemo, type ReactNode } from "react";
import type { AuditProgress, ScenarioResult } from "../../electron/core/audit/types";
import { formatDuration } from "../../electron/core/format";
import { scenarioCounts } from "../../electron/core/report/wording";
import { VerdictLabel } from "../controls/labels";
import { SaveButton } from "../controls/save-button";
import { Remedy } from "../findings/finding-card";
import { openSession } from "../sessions/open-session";
import { save } from "../shell/files";
import { laneOf } from "../timeline/lane";
import { MiniTimeline } from "../timeline/mini-timeline";
import { Matches } from "../traffic/matches";
import { Mirror } from "../traffic/mirror";

const SHOWN_LANES = 6;

function Result({ result }: { result: ScenarioResult }): ReactNode {
  const { rows, attempts, sessions, note, output } = result;
  const lanes = useMemo(() => {
    const mirror = new Mirror();
    mirror.apply({ rows, attempts, budgets: [] });
    const calls = new Matches(mirror, (_row, judged) => judged.length > 0, null).lanes;
    return calls.slice(0, SHOWN_LANES).map((key) => laneOf(mirror, key));
  }, [rows, attempts]);
  return (
    <div className="stack scenario-result">
      <p>
        {result.evidence} {note && <span className="muted">{note}</span>}
      </p>
      {lanes.length > 0 && <MiniTimeline lanes={lanes} now={result.durationMs} />}
      <Remedy cause={result.cause} fix={result.fix} />
      {output && (
        <details>
          <summary>The command's output</summary>
          <pre className="code-block">{output}</pre>
        </details>
      )}
      <div className="row">
        {sessions.map((id, index) => (
          <button key={id} onClick={() => openSession(id)}>
            Inspect {sessions.length > 1 ? `run ${index + 1}` : "this run"}
          </button>
        ))}
      </div>
    </div>
  );
}

export function Scorecard({ audit: { command, running, scenarios } }: { audit: AuditProgress }): ReactNode {
  const results = scenarios.flatMap(({ result }) => result ?? []);
  const firstFailed = results.find(({ verdict }) => verdict === "fail");
  const progress = `${results.length} of ${scenarios.length} done`;
  const counts = results.length < scenarios.length ? `Stopped with ${progress}` : scenarioCounts(results);
  return (
    <section className="stack" aria-label="Scorecard">
      <div className="row">
        <div className="grow" role="status">
          <h3>{running ? progress : counts}</h3>
          <code className="muted">{command}</code>
        </div>
        {running && (
          <progress aria-label="Progress of the audit" value={results.length} max={scenarios.length} />
        )}
        <SaveButton
          label="Save scorecard"
          menuLabel="Scorecard formats"
          disabled={running || results.length === 0}
          onSave={(format) => save({ kind: "audit", format })}
        />
      </div>
      <div className="scorecard">
        {scenarios.map(({ id, title, state, result }) => (
          <details key={id} open={!running && result !== undefined && result === firstFailed}>
            <summary>
              {result ? (
                <VerdictLabel verdict={result.verdict} />
              ) : (
                <span className="muted">{running ? state : "not run"}</span>
              )}
              <b>{id}</b>
              <span className="muted">{title}</span>
              <span className="muted">{result && formatDuration(result.durationMs)}</span>
            </summary>
            {result && <Result result={result} />}
          </details>
        ))}
      </div>
    </section>
  );
}
