import { FolderOpen, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { bridge } from "../bridge/bridge";
import { Checkbox, Field, linesOf, toggled } from "../controls/fields";
import { chooseFile } from "../shell/files";
import { changeSettings, useApp } from "../state/app-store";
import { showDialog } from "../state/view-store";

/** Several presets at once, extra URLs, and the ways to add a preset. */
export function PresetList(): ReactNode {
  const presets = useApp((app) => app.presets);
  const { presets: chosen, watch } = useApp((app) => app.settings);
  const inWindow = bridge.chooseFolder !== undefined;
  return (
    <>
      <fieldset className="choices preset-list">
        <legend className="eyebrow">Presets in use</legend>
        {presets.map(({ reference, name, description, urls, builtIn }) => (
          <Checkbox
            key={reference}
            title={builtIn ? description : reference}
            checked={chosen.includes(reference)}
            disabled={chosen.length === 1 && chosen[0] === reference}
            onChange={(on) => changeSettings({ presets: toggled(chosen, reference, on) })}
          >
            <b>{name}</b>
            <small className="muted">
              {urls.join(", ").replaceAll("https://", "") || "The extra URLs below"}
            </small>
          </Checkbox>
        ))}
      </fieldset>
      <Field
        multiline
        label="Extra URLs to watch"
        placeholder="https://api.example.com/*"
        hint="One a line; * is any text. The first preset answers for them."
        value={watch.join("\n")}
        onCommit={(text) => changeSettings({ watch: linesOf(text) })}
      />
      {!inWindow && (
        <Field
          label="Use a preset file or Dev Proxy configuration"
          placeholder="Its path, on the machine that runs Retryscope"
          value=""
          onCommit={(path) => path && changeSettings({ presets: [path] })}
        />
      )}
      <div className="row">
        <button onClick={() => showDialog("new-preset")}>
          <Plus /> New preset
        </button>
        {inWindow && (
          <button onClick={chooseFile}>
            <FolderOpen /> Open a preset or Dev Proxy configuration
          </button>
        )}
      </div>
    </>
  );
}
