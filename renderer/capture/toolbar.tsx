import { Play, Settings, Square } from "lucide-react";
import type { ReactNode } from "react";
import { ConnectPanel } from "../connect/connect-panel";
import { Flyout } from "../controls/flyout";
import { IconButton } from "../controls/icon-button";
import { PresetPicker } from "../presets/preset-picker";
import { ACTIONS } from "../shell/actions";
import { useApp } from "../state/app-store";
import { copyText } from "../state/toasts";
import "./capture.css";
import { ExportButton } from "./export-button";
import { InjectionControls } from "./injection-controls";

function ProxyStatus(): ReactNode {
  const capture = useApp((app) => app.capture);
  const port = useApp((app) => app.settings.port);
  if (!capture)
    return <span className="proxy-status muted">Not capturing{port > 0 && ` · port ${port}`}</span>;
  return (
    <button
      className="proxy-status quiet"
      data-on
      title="Copy the proxy's address"
      onClick={() => copyText(capture.proxy)}
    >
      {capture.demo ? "Demo" : "Proxy"} <code>{new URL(capture.proxy).host}</code>
    </button>
  );
}

export function Toolbar(): ReactNode {
  const capturing = useApp((app) => app.capture !== null);
  return (
    <header className="toolbar">
      <h1 className="visually-hidden">Retryscope</h1>
      <div className="row toolbar-capture">
        <PresetPicker />
        <button
          className={capturing ? "capture-button" : "capture-button primary"}
          onClick={ACTIONS["toggle-capture"]}
        >
          {capturing ? <Square /> : <Play />}
          {capturing ? "Stop capture" : "Start capture"}
        </button>
        <ProxyStatus />
      </div>
      <div className="row toolbar-share">
        <Flyout name="Connect">
          {(close) => (
            <>
              <h2 className="eyebrow">Run your app through the proxy</h2>
              <ConnectPanel onDone={close} />
            </>
          )}
        </Flyout>
        <ExportButton />
        <IconButton icon={Settings} label="Settings" onClick={ACTIONS.settings} />
      </div>
      <InjectionControls />
    </header>
  );
}
