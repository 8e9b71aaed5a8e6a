import type { ReactNode } from "react";
import type { SessionInfo } from "../../electron/core/contract";
import { formatStart } from "../controls/labels";
import { ToneIcon } from "../controls/tone-icon";
import { call } from "../state/app-store";
import { useQuery } from "../state/use-query";

const PARTS = [
  ["removed", "Gone"],
  ["added", "New"],
  ["remaining", "Still there"],
] as const;

export function Comparison({ before, after }: { before: SessionInfo; after: SessionInfo }): ReactNode {
  const ids = { before: before.id, after: after.id };
  const { value: comparison, error } = useQuery(() => call("compareSessions", ids), before.id + after.id);
  if (!comparison) return error ? <p role="alert">{error}</p> : <progress aria-label="Comparing" />;
  return (
    <>
      <p className="muted">
        From <b>{before.name}</b> ({formatStart(before)}) to <b>{after.name}</b> ({formatStart(after)}).
      </p>
      {after.summary?.throttled === 0 && (
        <p className="tone-warning">
          Nothing was throttled in the later session, so a finding that is gone may not be fixed.
        </p>
      )}
      {PARTS.map(([part, title]) => (
        <section key={part} aria-label={title}>
          <h3 className="eyebrow">{title}</h3>
          {comparison[part].length === 0 && <p className="muted">None.</p>}
          <table className="table comparison">
            <tbody>
              {comparison[part].map((finding) => (
                <tr key={finding.rule + finding.endpoint}>
                  <th scope="row">
                    <ToneIcon tone={part === "removed" ? "kept" : finding.severity} />
                    {finding.rule}
                  </th>
                  <td>{finding.endpoint}</td>
                  <td>
                    {finding.before} → {finding.after}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ))}
    </>
  );
}
