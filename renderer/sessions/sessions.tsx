import { FolderOpen, GitCompareArrows, History, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isAuditRunTitle } from "../../electron/core/audit/run-title";
import type { SessionInfo } from "../../electron/core/contract";
import { plural } from "../../electron/core/format";
import { Dialog } from "../controls/dialog";
import { EmptyState } from "../controls/empty-state";
import { Checkbox, toggled } from "../controls/fields";
import { formatBytes } from "../controls/labels";
import { ACTIONS } from "../shell/actions";
import { call, useApp } from "../state/app-store";
import { tryAction } from "../state/toasts";
import { useQuery } from "../state/use-query";
import { Comparison } from "./comparison";
import { SessionRow } from "./session-row";
import "./sessions.css";

const PAGE = 200;

export function Sessions(): ReactNode {
  const [edits, setEdits] = useState(0);
  const engineKey = useApp((app) => [app.capture?.session, app.shown?.id, app.audit?.running].join());
  const { value: stored, error } = useQuery(() => call("listSessions"), engineKey + edits);
  const [tickedIds, setTickedIds] = useState<string[]>([]);
  const [doomed, setDoomed] = useState<SessionInfo[]>();
  const [comparing, setComparing] = useState(false);
  const [listed, setListed] = useState(PAGE);
  const [withAuditRuns, setWithAuditRuns] = useState(false);
  if (!stored)
    return (
      error && (
        <p role="alert" className="page">
          {error}
        </p>
      )
    );
  const own = stored.filter(({ name }) => !isAuditRunTitle(name));
  const sessions = withAuditRuns ? stored : own;
  const ticked = sessions.filter(({ id }) => tickedIds.includes(id));
  const [after, before] = ticked;

  const edit = (action: () => Promise<unknown>): void =>
    void tryAction(action).then(() => setEdits((count) => count + 1));

  function deleteDoomed(): void {
    setDoomed(undefined);
    edit(() => Promise.all((doomed ?? []).map(({ id }) => call("deleteSession", { id }))));
  }

  const openFile = (
    <button onClick={ACTIONS.open}>
      <FolderOpen /> Open a HAR or session
    </button>
  );
  if (stored.length === 0) {
    return (
      <EmptyState icon={History} title="No sessions yet">
        <p>Each capture is saved here as it happens, without credentials.</p>
        {openFile}
      </EmptyState>
    );
  }
  return (
    <div className="page">
      <header className="row">
        <div className="grow">
          <h2>Sessions</h2>
          <p className="muted">
            {plural(sessions.length, "session")},{" "}
            {formatBytes(sessions.reduce((sum, { bytes }) => sum + bytes, 0))}. Tick two to see what a fix
            changed.
          </p>
        </div>
        {own.length < stored.length && (
          <Checkbox checked={withAuditRuns} onChange={setWithAuditRuns}>
            Audit runs<span className="count">{stored.length - own.length}</span>
          </Checkbox>
        )}
        <button disabled={ticked.length !== 2} onClick={() => setComparing(true)}>
          <GitCompareArrows /> Compare
        </button>
        <button disabled={ticked.length === 0} onClick={() => setDoomed(ticked)}>
          <Trash2 /> Delete
        </button>
        {openFile}
      </header>
      <table className="table sessions">
        <thead>
          <tr>
            <td>
              <input
                type="checkbox"
                aria-label="Tick all"
                checked={ticked.length > 0 && ticked.length === sessions.length}
                onChange={({ target }) => setTickedIds(target.checked ? sessions.map(({ id }) => id) : [])}
              />
            </td>
            {["Name", "Verdict", "Requests", "Violations", "Started", "Size"].map((title) => (
              <th key={title}>{title}</th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {sessions.slice(0, listed).map((session) => (
            <SessionRow
              key={session.id}
              session={session}
              ticked={tickedIds.includes(session.id)}
              onTick={(on) => setTickedIds(toggled(tickedIds, session.id, on))}
              onRename={(name) => edit(() => call("renameSession", { id: session.id, name }))}
              onDelete={() => setDoomed([session])}
            />
          ))}
        </tbody>
      </table>
      {sessions.length > listed && (
        <button onClick={() => setListed(listed + PAGE)}>Show older sessions</button>
      )}
      {comparing && before && after && (
        <Dialog title="What changed" onClose={() => setComparing(false)}>
          <Comparison before={before} after={after} />
        </Dialog>
      )}
      {doomed && (
        <Dialog
          title={`Delete ${doomed.length === 1 ? `“${doomed[0]?.name}”` : plural(doomed.length, "session")}?`}
          onClose={() => setDoomed(undefined)}
        >
          <div className="row">
            <p className="grow">This cannot be undone.</p>
            <button data-autofocus onClick={() => setDoomed(undefined)}>
              Cancel
            </button>
            <button className="primary" onClick={deleteDoomed}>
              Delete for good
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
