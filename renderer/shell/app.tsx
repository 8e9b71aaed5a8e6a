import { Bug } from "lucide-react";
import { useState, type DragEvent, type ReactNode } from "react";
import { ErrorBoundary, type FallbackProps } from "react-error-boundary";
import { messageOf } from "../../electron/core/user-error";
import { SettingsForm } from "../capture/settings-form";
import { Toolbar } from "../capture/toolbar";
import { Doctor } from "../connect/doctor";
import { OutputBar } from "../connect/output";
import { Dialog } from "../controls/dialog";
import { EmptyState } from "../controls/empty-state";
import { NewPresetForm } from "../presets/new-preset-form";
import { PresetList } from "../presets/preset-list";
import { useConnection } from "../state/app-store";
import { showDialog, useView, type DialogName } from "../state/view-store";
import { Loading, Problems, ToastView } from "./banners";
import { openFile } from "./files";
import { Help } from "./help";
import "./shell.css";
import { Workspace } from "./workspace";

const DIALOGS: Record<DialogName, { title: string; Content: () => ReactNode }> = {
  settings: { title: "Settings", Content: SettingsForm },
  shortcuts: { title: "Keyboard shortcuts and filters", Content: Help },
  presets: { title: "APIs to watch", Content: PresetList },
  "new-preset": { title: "New preset", Content: NewPresetForm },
  doctor: { title: "Set-up check", Content: Doctor },
};

function OpenDialog(): ReactNode {
  const name = useView((view) => view.dialog);
  if (!name) return null;
  const { title, Content } = DIALOGS[name];
  return (
    <Dialog key={name} title={title} onClose={() => showDialog(null)}>
      <Content />
    </Dialog>
  );
}

function Crash({ error }: FallbackProps): ReactNode {
  return (
    <EmptyState icon={Bug} title="The window hit an error">
      <p>{messageOf(error)}</p>
      <p>The capture goes on, and nothing is lost.</p>
      <button onClick={() => location.reload()}>Reload</button>
    </EmptyState>
  );
}

function DropTarget({ children }: { children: ReactNode }): ReactNode {
  const [over, setOver] = useState(false);
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") openFile(event.dataTransfer.files[0]);
  }
  return (
    <div className="app" onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      {children}
      {over && <div className="drop-hint">Drop a HAR file or a session to judge it</div>}
    </div>
  );
}

export function App(): ReactNode {
  const ready = useConnection((connection) => connection.ready);
  if (!ready) return <Problems />;
  return (
    <DropTarget>
      <ErrorBoundary FallbackComponent={Crash}>
        <Toolbar />
        <Problems />
        <Loading />
        <Workspace />
        <OutputBar />
        <OpenDialog />
        <ToastView />
      </ErrorBoundary>
    </DropTarget>
  );
}
