import type { ReactNode } from "react";
import { Checkbox, Field, linesOf } from "../controls/fields";
import { changeSettings, useApp } from "../state/app-store";
import { useLayout, type Theme } from "../state/layout-store";
import { NumberSetting } from "./number-setting";

export function SettingsForm(): ReactNode {
  const { storeBodies, upstreamCaFiles } = useApp((app) => app.settings);
  const theme = useLayout((layout) => layout.theme);
  return (
    <>
      <div className="field-grid">
        <label className="field">
          Theme
          <select
            data-autofocus
            value={theme}
            onChange={({ target }) => useLayout.setState({ theme: target.value as Theme })}
          >
            <option value="system">As the system</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </label>
        <NumberSetting name="port" label="Port" hint="From the next capture; 0 picks one" />
        <NumberSetting name="latencyMs" label="Answer time, in ms" hint="Of injected answers" />
        <NumberSetting name="seed" label="Seed" placeholder="random" hint="Repeats a run's faults" />
        <NumberSetting name="toleranceMs" label="Tolerance, in ms" hint="From the next session" />
        <NumberSetting name="maxRetries" label="Most retries of a call" hint="From the next session" />
      </div>
      <Field
        multiline
        label="Private CAs to trust when calling the real API"
        placeholder="Paths of PEM files, one a line"
        value={upstreamCaFiles.join("\n")}
        onCommit={(text) => changeSettings({ upstreamCaFiles: linesOf(text) })}
      />
      <Checkbox checked={storeBodies} onChange={(on) => changeSettings({ storeBodies: on })}>
        Store bodies
        <small className="muted">
          Also writes request and response bodies, such as prompts, to the session on disk.
        </small>
      </Checkbox>
    </>
  );
}
