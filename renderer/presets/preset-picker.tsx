import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { changeSettings, useApp } from "../state/app-store";
import { showDialog } from "../state/view-store";
import "./presets.css";

export function PresetPicker(): ReactNode {
  const presets = useApp((app) => app.presets);
  const { presets: references, watch } = useApp((app) => app.settings);
  const extra = references.length - 1 + watch.length;
  // A file may reuse the id of another preset; the later one is then told apart by its path.
  const options = presets.map((preset) => ({
    ...preset,
    value: presets.find(({ id }) => id === preset.id) === preset ? preset.id : preset.reference,
  }));

  function choose(value: string): void {
    const chosen = options.find((option) => option.value === value);
    if (chosen) changeSettings({ presets: [chosen.reference] });
  }

  return (
    <>
      <label htmlFor="preset" className="muted">
        Preset
      </label>
      <div className="split-button preset-picker">
        <select
          id="preset"
          value={options.find(({ reference }) => reference === references[0])?.value}
          onChange={(event) => choose(event.target.value)}
        >
          {options.map(({ value, name }) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
        <button title="APIs to watch" onClick={() => showDialog("presets")}>
          {extra > 0 ? `+${extra}` : <Layers />} <span className="visually-hidden">APIs to watch</span>
        </button>
      </div>
    </>
  );
}
