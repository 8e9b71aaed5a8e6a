import { plural } from "../format";
import { type FindingGroup, groupFindings } from "./groups";
import { type Markup, markup } from "./markup";
import type { Report, ReportFinding, ReportScenario } from "./schema";
import { type Steps, visit } from "./steps";
import { headline } from "./wording";

interface TestCase {
  name: string;
  durationMs?: number;
  failure?: { type: string; message: string };
  skipped?: string;
  lines: (string | undefined)[];
}

function advice({ cause, fix }: { cause?: string; fix?: string }): TestCase["lines"] {
  return [cause && `Cause: ${cause}`, fix && `Fix: ${fix}`];
}

function scenarioCase(scenario: ReportScenario): TestCase {
  const { id, verdict, evidence, causeId, note, durationMs } = scenario;
  return {
    name: id,
    durationMs,
    failure: verdict === "fail" ? { type: causeId ?? id, message: evidence } : undefined,
    skipped: verdict === "inconclusive" ? evidence : undefined,
    lines: [`${verdict}: ${scenario.title}`, evidence, ...advice(scenario), note],
  };
}

function groupLines({ rule, severity, findings }: FindingGroup<ReportFinding>): TestCase["lines"] {
  const [first] = findings;
  return [
    `${plural(findings.length, severity)} of ${rule}. ${first.title}`,
    first.evidence,
    ...advice(first),
  ];
}

/** One case for each endpoint that was put to the test, so that its name stays the same once it is fixed. */
function* endpointCases(report: Report): Steps<TestCase[]> {
  const cases = new Map<string, TestCase>();
  yield* visit(report.endpoints, ({ endpoint, throttled }) => {
    if (throttled > 0) cases.set(endpoint, { name: endpoint, lines: [] });
  });
  yield* visit(yield* groupFindings(report.findings), (group) => {
    const testCase = cases.get(group.endpoint) ?? { name: group.endpoint, lines: [] };
    cases.set(group.endpoint, testCase);
    testCase.lines.push(...groupLines(group));
    if (group.severity === "violation")
      testCase.failure ??= { type: group.rule, message: group.findings[0].title };
  });
  const skipped = report.verdict === "inconclusive" ? headline(report) : undefined;
  if (cases.size === 0 || skipped) cases.set("", { name: "Retries", skipped, lines: [headline(report)] });
  return [...cases.values()];
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function renderCase({ name, durationMs = 0, failure, skipped, lines }: TestCase): Markup {
  const text = lines.filter(Boolean).map((line) => markup`${line}\n`);
  const result = failure
    ? markup`<failure type="${failure.type}" message="${failure.message}">${text}</failure>`
    : [
        skipped && markup`<skipped message="${skipped}"/>`,
        text.length > 0 && markup`<system-out>${text}</system-out>`,
      ];
  return markup`    <testcase classname="retryscope" name="${name}" time="${seconds(durationMs)}">${result}</testcase>\n`;
}

export function* renderJunit(report: Report): Steps {
  const cases = report.scenarios?.map(scenarioCase) ?? (yield* endpointCases(report));
  const failures = cases.filter(({ failure }) => failure).length;
  const skipped = cases.filter((testCase) => testCase.skipped).length;
  const totals = markup`tests="${cases.length}" failures="${failures}" errors="0" time="${seconds(report.summary.durationMs)}"`;
  yield markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Retryscope" ${totals}>
  <testsuite name="${report.title ?? "Retryscope"}" ${totals} skipped="${skipped}" timestamp="${report.startedAt.slice(0, 19)}">
    <properties>
      <property name="verdict" value="${report.verdict}"/>${report.repeat && markup`\n      <property name="repeat" value="${report.repeat}"/>`}
    </properties>\n`.text;
  for (const testCase of cases) yield renderCase(testCase).text;
  yield "  </testsuite>\n</testsuites>\n";
}
