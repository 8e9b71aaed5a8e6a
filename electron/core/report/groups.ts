import type { ScenarioVerdict } from "../audit/types";
import type { Finding, Rule, Severity } from "../judge/types";
import { endpointOf } from "../url";
import { SEVERITIES } from "./calls";
import { type Steps, visit } from "./steps";

type Groupable = Pick<Finding, "rule" | "severity" | "method" | "url"> & { endpoint?: string };

export interface FindingGroup<Item> {
  rule: Rule;
  severity: Severity;
  endpoint: string;
  findings: [Item, ...Item[]];
}

export function groupKey({ rule, endpoint }: { rule: Rule; endpoint: string }): string {
  return `${rule} ${endpoint}`;
}

/** By rule and endpoint: the gravest first, then the most frequent. */
export function* groupFindings<Item extends Groupable>(
  findings: readonly Item[],
): Steps<FindingGroup<Item>[]> {
  const groups = new Map<string, FindingGroup<Item>>();
  yield* visit(findings, (finding) => {
    const { rule, severity, endpoint = endpointOf(finding.method, finding.url) } = finding;
    const key = groupKey({ rule, endpoint });
    const group = groups.get(key);
    if (group) group.findings.push(finding);
    else groups.set(key, { rule, severity, endpoint, findings: [finding] });
  });
  return [...groups.values()].toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      b.findings.length - a.findings.length,
  );
}

const WORST_FIRST: ScenarioVerdict[] = ["fail", "warn", "inconclusive", "pass"];

export function worstFirst<Item extends { verdict: ScenarioVerdict }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
}

/** An audit's scenarios that went wrong, grouped by what has to change. */
export function groupByCause<Item extends { verdict: ScenarioVerdict; causeId?: string; fix?: string }>(
  scenarios: readonly Item[],
): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const scenario of worstFirst(scenarios).filter(({ causeId }) => causeId)) {
    const key = `${scenario.causeId} ${scenario.fix}`;
    groups.set(key, [...(groups.get(key) ?? []), scenario] as [Item, ...Item[]]);
  }
  return [...groups.values()];
}
