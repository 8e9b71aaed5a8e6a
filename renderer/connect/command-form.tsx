import { FolderOpen } from "lucide-react";
import { useId, type ReactNode } from "react";
import { create } from "zustand";
import type { CommandLine } from "../../electron/core/contract";
import { bridge } from "../bridge/bridge";
import { IconButton } from "../controls/icon-button";
import { useApp } from "../state/app-store";
import { tryAction } from "../state/toasts";
import "./connect.css";

const BLANK = { command: "", folder: "" };
const useDraft = create<{ line?: CommandLine }>(() => ({}));

/** What is typed in any command form; at first, the command that was run last. */
export function useCommandLine(): CommandLine {
  const recent = useApp((app) => app.recentCommands[0]);
  return useDraft((draft) => draft.line) ?? recent ?? BLANK;
}

export function CommandForm({
  onSubmit,
  children,
}: {
  onSubmit: (line: CommandLine) => void;
  children: ReactNode;
}): ReactNode {
  const line = useCommandLine();
  const recents = useApp((app) => app.recentCommands);
  const id = useId();
  const change = (patch: Partial<CommandLine>): void => useDraft.setState({ line: { ...line, ...patch } });

  function chooseFolder(): void {
    void tryAction(async () => change({ folder: (await bridge.chooseFolder?.()) ?? line.folder }));
  }

  return (
    <form
      className="command-form"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(line);
      }}
    >
      <input
        required
        aria-label="Command"
        placeholder="node app.js"
        spellCheck={false}
        list={id}
        value={line.command}
        onChange={({ target: { value } }) => {
          const recent = recents.find(({ command }) => command === value);
          change(recent?.folder ? recent : { command: value });
        }}
      />
      <datalist id={id}>
        {recents.map(({ command, folder }, index) => (
          <option key={index} value={command} label={folder} />
        ))}
      </datalist>
      <div className="split-button">
        <input
          aria-label="Folder"
          placeholder="Folder to run in (optional)"
          spellCheck={false}
          value={line.folder}
          onChange={(event) => change({ folder: event.target.value })}
        />
        {bridge.chooseFolder && (
          <IconButton icon={FolderOpen} label="Browse" className="" onClick={chooseFolder} />
        )}
      </div>
      {children}
    </form>
  );
}
