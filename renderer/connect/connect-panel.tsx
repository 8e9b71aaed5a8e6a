import { Copy, FileBadge, Globe, Play, SquareTerminal, Stethoscope } from "lucide-react";
import { useState, type ReactNode } from "react";
import { SHELLS, type CommandLine, type Shell } from "../../electron/core/contract";
import { save } from "../shell/files";
import { call, useApp } from "../state/app-store";
import { showTraffic, useLayout } from "../state/layout-store";
import { tryAction, copyText } from "../state/toasts";
import { showDialog } from "../state/view-store";
import { CommandForm, useCommandLine } from "./command-form";

/** Every way to send an app's traffic through the proxy. */
export function ConnectPanel({ onDone }: { onDone?: () => void }): ReactNode {
  const { folder } = useCommandLine();
  const [shell, setShell] = useState(useApp((app) => app.defaultShell));

  function connect(action: () => Promise<void>): void {
    void tryAction(async () => {
      await action();
      showTraffic();
      onDone?.();
    });
  }

  function runCommand(line: CommandLine): void {
    useLayout.setState({ outputOpen: true });
    connect(() => call("runCommand", line));
  }

  return (
    <div className="connect-panel stack">
      <CommandForm onSubmit={runCommand}>
        <button>
          <Play /> Run
        </button>
      </CommandForm>
      <div className="connect-ways">
        <button className="quiet" onClick={() => connect(() => call("openTerminal", { folder }))}>
          <SquareTerminal /> Open a terminal
        </button>
        <button className="quiet" onClick={() => connect(() => call("openBrowser"))}>
          <Globe /> Open a browser
        </button>
        <div className="row">
          <button
            className="quiet"
            onClick={() =>
              copyText(
                call("getEnvironment", { shell }),
                `Copied. Paste it into ${shell}, then run your app there.`,
              )
            }
          >
            <Copy /> Copy variables
          </button>
          <select
            aria-label="Shell"
            value={shell}
            onChange={(event) => setShell(event.target.value as Shell)}
          >
            {SHELLS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </div>
        <button className="quiet" onClick={() => save({ kind: "ca" })}>
          <FileBadge /> Save the CA
        </button>
        <button
          className="quiet"
          onClick={() => {
            onDone?.();
            showDialog("doctor");
          }}
        >
          <Stethoscope /> Check the set-up
        </button>
      </div>
    </div>
  );
}
