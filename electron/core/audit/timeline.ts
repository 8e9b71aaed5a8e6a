import type { Attempt, Finding } from "../judge/types";
import type { Row } from "../session/types";
import type { Traffic } from "./observation";

/** Lays several runs end to end, as if they were one session. */
export function joinRuns(runs: readonly Traffic[]): Pick<Traffic, "rows" | "attempts"> {
  const rows: Row[] = [];
  const attempts: Attempt[] = [];
  let start = 0;
  for (const run of runs) {
    const offset = { time: start, exchange: rows.length, attempt: attempts.length };
    const later = (value: number | undefined, by = offset.time): number | undefined =>
      value === undefined ? undefined : value + by;
    const move = <Item extends Attempt | Finding>(item: Item): Item => ({
      ...item,
      at: item.at + offset.time,
      exchange: item.exchange + offset.exchange,
      call: item.call + offset.attempt,
    });
    for (const row of run.rows) {
      const { id, at, respondedAt, endedAt } = row;
      rows.push({
        ...row,
        id: id + offset.exchange,
        at: at + offset.time,
        respondedAt: later(respondedAt),
        endedAt: later(endedAt),
      });
    }
    for (const attempt of run.attempts) {
      const { id, retry, throttle, findings } = attempt;
      attempts.push({
        ...move(attempt),
        id: id + offset.attempt,
        retry: retry && { ...retry, of: retry.of + offset.attempt },
        throttle: throttle && {
          ...throttle,
          at: throttle.at + offset.time,
          deadline: later(throttle.deadline),
        },
        findings: findings.map((finding) => ({
          ...move(finding),
          throttledExchange: later(finding.throttledExchange, offset.exchange),
        })),
      });
    }
    start += run.now;
  }
  return { rows, attempts };
}
