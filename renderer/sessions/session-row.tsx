import { Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { formatCount } from "../../electron/core/format";
import type { SessionInfo } from "../../electron/core/contract";
import { IconButton } from "../controls/icon-button";
import { formatBytes, formatStart, VerdictLabel } from "../controls/labels";
import { useApp } from "../state/app-store";
import { openSession } from "./open-session";

interface Props {
  session: SessionInfo;
  ticked: boolean;
  onTick: (ticked: boolean) => void;
  onRename: (name: string) => void;
  onDelete: () => void;
}

export function SessionRow({ session, ticked, onTick, onRename, onDelete }: Props): ReactNode {
  const { id, name, summary, bytes } = session;
  const live = useApp((app) => app.capture?.session === id);
  const [renaming, setRenaming] = useState(false);

  function finishRenaming(typed: string): void {
    setRenaming(false);
    if (typed.trim() !== "" && typed !== name) onRename(typed);
  }

  return (
    <tr>
      <td>
        <input
          type="checkbox"
          aria-label={`Tick ${name}`}
          checked={ticked}
          onChange={({ target }) => onTick(target.checked)}
        />
      </td>
      <td>
        {renaming ? (
          <input
            autoFocus
            aria-label="Name"
            defaultValue={name}
            onFocus={({ target }) => target.select()}
            onBlur={({ target }) => finishRenaming(target.value)}
            onKeyDown={({ key, currentTarget }) => {
              if (key === "Escape") currentTarget.value = name;
              if (key === "Escape" || key === "Enter") currentTarget.blur();
            }}
          />
        ) : (
          <button className="link" title={name} onClick={() => openSession(id)}>
            {name}
          </button>
        )}
      </td>
      <td>
        {summary ? (
          <VerdictLabel verdict={summary.verdict} />
        ) : (
          <span className="muted">{live ? "capturing" : "unfinished"}</span>
        )}
      </td>
      <td>{summary && formatCount(summary.requests)}</td>
      <td>{summary && formatCount(summary.violations)}</td>
      <td className="muted">{formatStart(session)}</td>
      <td className="muted">{formatBytes(bytes)}</td>
      <td>
        <div className="row">
          <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => setRenaming(true)} />
          <IconButton icon={Trash2} label={`Delete ${name}`} disabled={live} onClick={onDelete} />
        </div>
      </td>
    </tr>
  );
}
