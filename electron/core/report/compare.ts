import type { SessionState } from "../session/session-state";
import { groupFindings, groupKey } from "./groups";
import { finish } from "./steps";
import type { ComparedFinding, Comparison } from "./types";

type Judged = Pick<SessionState, "findings">;

/** Which findings, by rule and endpoint, a change to the app removed, added or left. */
export function compareSessions(before: Judged, after: Judged): Comparison {
  const compared = new Map<string, ComparedFinding>();
  for (const [side, session] of [
    ["before", before],
    ["after", after],
  ] as const) {
    for (const { findings, ...group } of finish(groupFindings(session.findings()))) {
      const key = groupKey(group);
      compared.set(key, { ...group, before: 0, after: 0, ...compared.get(key), [side]: findings.length });
    }
  }
  const all = [...compared.values()];
  return {
    removed: all.filter((finding) => finding.after === 0),
    added: all.filter((finding) => finding.before === 0),
    remaining: all.filter((finding) => finding.before > 0 && finding.after > 0),
  };
}
