import type { ReactNode } from "react";
import { ToneIcon } from "../controls/tone-icon";
import { call } from "../state/app-store";
import { useQuery } from "../state/use-query";

const TONES = { ok: "kept", failed: "warning", skipped: "unknown" } as const;

export function Doctor(): ReactNode {
  const { value: checks, error } = useQuery(() => call("runDoctor"), "once");
  if (error) return <p role="alert">{error}</p>;
  if (!checks) {
    return (
      <label className="field">
        Sending a request to the proxy from each runtime that is installed…
        <progress />
      </label>
    );
  }
  return (
    <table className="table">
      <tbody>
        {checks.map(({ name, status, detail }) => (
          <tr key={name}>
            <th scope="row">
              <ToneIcon tone={TONES[status]} name={status} />
              {name}
            </th>
            <td className={status === "failed" ? undefined : "muted"}>{detail}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
