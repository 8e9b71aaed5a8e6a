import { ChevronDown, ChevronUp, RotateCw, Square } from "lucide-react";
import { useState, type ReactNode } from "react";
import { IconButton } from "../controls/icon-button";
import { run, useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";

/** The commands started from the window, and what they print. */
export function Output(): ReactNode {
  const processes = useApp((app) => app.processes);
  const open = useLayout((layout) => layout.outputOpen);
  const newest = processes.at(-1);
  const [picked, setPicked] = useState<{ id: number; whileNewest: number }>();
  if (!newest) return null;
  // A newly started command takes over.
  const shown = processes.find(({ id }) => id === picked?.id && picked.whileNewest === newest.id) ?? newest;
  const { command, folder } = shown;

  function pick(id: number): void {
    setPicked({ id, whileNewest: newest?.id ?? id });
    useLayout.setState({ outputOpen: true });
  }

  return (
    <section className="output" aria-label="Output">
      <div className="row">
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
      </div>
      {open && (
        <div className="output-text" role="log" aria-live="off" aria-label={shown.title} tabIndex={0}>
          <pre>{shown.output || <span className="muted">No output.</span>}</pre>
        </div>
      )}
    </section>
  );
}
