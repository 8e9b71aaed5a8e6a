import type { Attempt, Finding, Severity } from "../../electron/core/judge/types";
import type { Row } from "../../electron/core/session/types";

export function rowOf(id: number, fields: Partial<Row> = {}): Row {
  const at = fields.at ?? id * 100;
  const url = "https://api.example.test/items";
  return { id, at, endedAt: at + 10, method: "GET", url, preset: "generic", status: 200, ...fields };
}

export function attemptOf(id: number, fields: Partial<Attempt> = {}): Attempt {
  const { at, method, url } = rowOf(id);
  return {
    id,
    exchange: id,
    call: id,
    number: 1,
    at,
    method,
    url,
    outcome: "succeeded",
    findings: [],
    ...fields,
  };
}

export function findingOf(severity: Severity): Finding {
  const rule = ({ violation: "early-retry", warning: "no-backoff", note: "gave-up" } as const)[severity];
  const { at, method, url } = rowOf(0);
  return {
    rule,
    severity,
    exchange: 0,
    call: 0,
    at,
    method,
    url,
    title: rule,
    evidence: "",
    cause: "",
    fix: "",
  };
}
