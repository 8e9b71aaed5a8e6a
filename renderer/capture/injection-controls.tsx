import { Zap } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { formatLimit } from "../../electron/core/settings";
import { Checkbox } from "../controls/fields";
import { Flyout } from "../controls/flyout";
import { activePresets, call, changeSettings, useApp } from "../state/app-store";
import { tryAction, showToast } from "../state/toasts";
import { FaultsPanel, LimitPanel } from "./throttle-panels";

function throttleNext(): void {
  void tryAction(async () => {
    await call("throttleNext", { count: 1 });
    showToast("done", "The next watched request will be throttled");
  });
}

export function InjectionControls(): ReactNode {
  const { inject, offline, failureRate, faults, limit } = useApp((app) => app.settings);
  const presetRate = useApp((app) => activePresets(app)[0]?.failureRate ?? 0);
  const capture = useApp((app) => app.capture);
  const rate = failureRate ?? presetRate;
  return (
    <div className="row toolbar-injection">
      <Checkbox role="switch" checked={inject} onChange={(on) => changeSettings({ inject: on })}>
        Inject failures
      </Checkbox>
      <div className="row failure-rate" data-idle={inject ? undefined : ""}>
        <label htmlFor="failure-rate">Failure rate</label>
        <input
          id="failure-rate"
          type="range"
          min={0}
          max={100}
          value={rate}
          style={{ "--filled": `${rate}%` } as CSSProperties}
          onChange={(event) => changeSettings({ failureRate: event.target.valueAsNumber })}
        />
        <b aria-hidden>{rate} %</b>
      </div>
      <div className="row divided">
        <Flyout
          name="Faults"
          value={faults.length > 1 ? `${faults.length} chosen` : (faults[0] ?? "default")}
        >
          {() => <FaultsPanel />}
        </Flyout>
        <Flyout name="Limit" value={limit ? formatLimit(limit) : "default"}>
          {() => <LimitPanel />}
        </Flyout>
        <button className="quiet" disabled={!capture || !inject} onClick={throttleNext}>
          <Zap /> Throttle next
        </button>
      </div>
      <Checkbox
        checked={offline}
        disabled={capture?.demo}
        title="Answer with canned successes and never call the API: no key, quota or network is needed"
        onChange={(on) => changeSettings({ offline: on })}
      >
        Offline
      </Checkbox>
    </div>
  );
}
