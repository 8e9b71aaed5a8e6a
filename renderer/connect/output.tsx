import { ChevronDown, ChevronUp, RotateCw, Square } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import type { LaunchedProcess } from "../../electron/core/contract";
import { IconButton } from "../controls/icon-button";
import { run, useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";

/** A choice holds until another command is started. */
const usePicked = create<{ id?: number; whileNewest?: number }>(() => ({}));

function useShownProcess(): LaunchedProcess | undefined {
  const processes = useApp((app) => app.processes);
  const picked = usePicked();
  const newest = processes.at(-1);
  return processes.find(({ id }) => id === picked.id && picked.whileNewest === newest?.id) ?? newest;
}

export function OutputText(): ReactNode {
  const shown = useShownProcess();
  return (
    <div className="output-text" role="log" aria-live="off" aria-label={shown?.title} tabIndex={0}>
      <pre>{shown?.output || <span className="muted">No output.</span>}</pre>
    </div>
  );
}

/** The commands started from the window. */
export function OutputBar(): ReactNode {
  const processes = useApp((app) => app.processes);
  const open = useLayout((layout) => layout.outputOpen);
  const shown = useShownProcess();
  if (!shown) return null;
  const { command, folder } = shown;

  function pick(id: number): void {
    usePicked.setState({ id, whileNewest: processes.at(-1)?.id });
    useLayout.setState({ outputOpen: true });
  }

  return (
    <section className="output-bar row" aria-label="Output">
      <IconButton
        icon={open ? ChevronDown : ChevronUp}
        label={open ? "Hide output" : "Show output"}
        onClick={() => useLayout.setState({ outputOpen: !open })}
      />
      {processes.map(({ id, title, running, exitCode }) => (
        <button
          key={id}
          className="quiet process"
          aria-pressed={open && id === shown.id}
          onClick={() => pick(id)}
        >
          <span>{title}</span>
          <small className={running ? "tone-kept" : exitCode ? "tone-warning" : "muted"}>
            {running ? "running" : `exit ${exitCode}`}
          </small>
        </button>
      ))}
      <span className="grow" />
      {shown.running && (
        <button className="quiet" onClick={() => run("stopCommand", { id: shown.id })}>
          <Square /> Stop command
        </button>
      )}
      {!shown.running && command && (
        <button className="quiet" onClick={() => run("runCommand", { command, folder })}>
          <RotateCw /> Run again
        </button>
      )}
    </section>
  );
}
