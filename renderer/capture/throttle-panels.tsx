import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { formatLimit, parseLimit, type Settings } from "../../electron/core/settings";
import { Checkbox, Field, toggled } from "../controls/fields";
import { activePresets, changeSettings, run, useApp } from "../state/app-store";
import { NumberSetting } from "./number-setting";

const QUICK_LIMITS = ["5/10s", "20/60s", "off"];

export function FaultsPanel(): ReactNode {
  const settings = useApp((app) => app.settings);
  const presets = useApp(useShallow(activePresets));
  const faults = presets
    .flatMap((preset) => preset.faults)
    .filter((fault, index, all) => all.findIndex(({ id }) => id === fault.id) === index);
  const chosen =
    settings.faults.length > 0
      ? settings.faults
      : faults.filter((fault) => fault.default).map(({ id }) => id);
  const options = new Map(presets.flatMap((preset) => Object.entries(preset.options)));
  return (
    <>
      <fieldset className="choices">
        <legend className="eyebrow">What the failure rate injects</legend>
        {faults.map(({ id, status, description }) => (
          <Checkbox
            key={id}
            checked={chosen.includes(id)}
            onChange={(on) => changeSettings({ faults: toggled(chosen, id, on) })}
          >
            <b>{id}</b>
            <small className="muted">
              {description?.includes(String(status))
                ? description
                : [status, description].filter(Boolean).join(": ")}
            </small>
          </Checkbox>
        ))}
      </fieldset>
      {[...options].map(([id, label]) => (
        <Checkbox
          key={id}
          checked={settings.options.includes(id)}
          onChange={(on) => changeSettings({ options: toggled(settings.options, id, on) })}
        >
          {label}
        </Checkbox>
      ))}
      <div className="field-grid">
        <NumberSetting
          name="retryAfter"
          label="Wait, in seconds"
          placeholder={String(presets[0]?.retryAfter)}
        />
        <label className="field">
          Stated as
          <select
            value={settings.retryAfterFormat}
            onChange={({ target }) =>
              changeSettings({ retryAfterFormat: target.value as Settings["retryAfterFormat"] })
            }
          >
            <option value="seconds">Seconds</option>
            <option value="date">An HTTP date</option>
          </select>
        </label>
        <NumberSetting name="maxFaults" label="Most faults" placeholder="no limit" />
      </div>
    </>
  );
}

export function LimitPanel(): ReactNode {
  const limit = useApp((app) => app.settings.limit);
  const capturing = useApp((app) => app.capture !== null);
  const setLimit = (text: string): void => changeSettings({ limit: text === "" ? null : parseLimit(text) });
  return (
    <>
      <Field
        label="Requests per period"
        value={limit ? formatLimit(limit) : ""}
        placeholder="The API's own"
        hint="Real limits take thousands of requests to reach. Rescale this one to reach it in seconds."
        onCommit={setLimit}
      />
      <div className="row">
        {QUICK_LIMITS.map((text) => (
          <button key={text} onClick={() => setLimit(text)}>
            {text}
          </button>
        ))}
        <button onClick={() => setLimit("")}>default</button>
        <span className="grow" />
        <button disabled={!capturing} onClick={() => run("resetLimits")}>
          Refill now
        </button>
      </div>
    </>
  );
}
