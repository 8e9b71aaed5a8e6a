import { Play, Square } from "lucide-react";
import { useState, type ReactNode } from "react";
import { CommandForm } from "../connect/command-form";
import { Checkbox, toggled } from "../controls/fields";
import { call, run, useApp } from "../state/app-store";
import { useQuery } from "../state/use-query";
import "./audit.css";
import { Scorecard } from "./scorecard";

export function Audit(): ReactNode {
  const audit = useApp((app) => app.audit);
  const { presets, offline } = useApp((app) => app.settings);
  const { value: scenarios = [] } = useQuery(() => call("listScenarios"), presets.join());
  const [skipped, setSkipped] = useState<string[]>([]);
  const [thorough, setThorough] = useState(false);
  const chosen = scenarios.map(({ id }) => id).filter((id) => !skipped.includes(id));
  const all = chosen.length === scenarios.length;

  return (
    <div className="page">
      <header>
        <h2>Is your retry logic right?</h2>
        <p className="muted">
          An audit runs your command once per scenario and grades what it does.{" "}
          {offline ? "Nothing reaches the real API." : "Unless Offline is on, some calls reach the real API."}
        </p>
      </header>
      <div className="audit-form card stack">
        <CommandForm
          onSubmit={(line) => run("startAudit", { ...line, scenarios: all ? [] : chosen, thorough })}
        >
          {audit?.running ? (
            <button key="stop" type="button" onClick={() => run("stopAudit")}>
              <Square /> Stop audit
            </button>
          ) : (
            <button className="primary" disabled={chosen.length === 0}>
              <Play /> Run audit
            </button>
          )}
        </CommandForm>
        <details open={!audit}>
          <summary>
            Scenarios{" "}
            <span className="muted">
              {all ? `all ${scenarios.length}` : `${chosen.length} of ${scenarios.length}`}
            </span>
          </summary>
          <div className="audit-choices">
            {scenarios.map(({ id, title }) => (
              <Checkbox
                key={id}
                checked={chosen.includes(id)}
                onChange={(on) => setSkipped(toggled(skipped, id, !on))}
              >
                {id}
                <small className="muted" title={title}>
                  {title}
                </small>
              </Checkbox>
            ))}
          </div>
          <div className="row">
            <Checkbox checked={thorough} onChange={setThorough}>
              Thorough <span className="muted">sits out long waits, which takes minutes</span>
            </Checkbox>
            <span className="grow" />
            <button className="link" onClick={() => setSkipped(all ? chosen : [])}>
              {all ? "Choose none" : "Choose all"}
            </button>
          </div>
        </details>
      </div>
      {audit && <Scorecard audit={audit} />}
    </div>
  );
}
