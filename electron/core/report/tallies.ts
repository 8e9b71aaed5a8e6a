import type { Finding } from "../judge/types";
import type { Row } from "../session/types";
import { endpointOf } from "../url";
import type { Report, ReportFinding, Tally } from "./schema";
import { type Steps, visit } from "./steps";

const ACTIVITY_SLICES = 120;

const emptyTally = (): Tally => ({ requests: 0, throttled: 0, violations: 0, warnings: 0 });

/** Counts requests and findings by endpoint and by time. */
export function* tallyTraffic(
  rows: Iterable<Row>,
  judged: readonly Finding[],
  durationMs: number,
): Steps<Pick<Report, "findings" | "endpoints" | "activity"> & { presets: Set<string> }> {
  const sliceMs = Math.max(durationMs, 1) / ACTIVITY_SLICES;
  const activity = Array.from({ length: ACTIVITY_SLICES }, (_, index) => ({
    at: Math.round(index * sliceMs),
    ...emptyTally(),
  }));
  const endpoints = new Map<string, Report["endpoints"][number]>();
  const add = (endpoint: string, at: number, field: keyof Tally): void => {
    const tally = endpoints.get(endpoint) ?? { endpoint, ...emptyTally() };
    endpoints.set(endpoint, tally);
    tally[field]++;
    const slice = activity[Math.min(Math.floor(at / sliceMs), ACTIVITY_SLICES - 1)];
    if (slice) slice[field]++;
  };

  const presets = new Set<string>();
  yield* visit(rows, (row) => {
    presets.add(row.preset);
    const endpoint = endpointOf(row.method, row.url);
    add(endpoint, row.at, "requests");
    if (row.throttled) add(endpoint, row.at, "throttled");
  });
  const findings: ReportFinding[] = [];
  yield* visit(judged, (finding) => {
    const endpoint = endpointOf(finding.method, finding.url);
    findings.push({ ...finding, endpoint });
    if (finding.severity !== "note") add(endpoint, finding.at, `${finding.severity}s`);
  });
  return { findings, endpoints: [...endpoints.values()], activity, presets };
}
