import { z } from "zod";
import { RULES, type Rule } from "../judge/types";

/* The model behind every report format. As JSON it is the JSON report; `docs/report.schema.json` is made from it. */

const count = z.int().nonnegative();
const sessionTime = z.number().describe("Milliseconds since the session began.");
const rule = z.enum(Object.keys(RULES) as Rule[]);
const severity = z.enum(["violation", "warning", "note"]);
const verdict = z.enum(["pass", "fail", "inconclusive"]);
const endpoint = z.string().describe("Method, host and path, with ids replaced by `{id}`.");

const wait = {
  askedMs: z.number().optional().describe("The wait that the throttle asked for."),
  waitedMs: z.number().optional().describe("The time from the throttle to the retry."),
  earlyByMs: z.number().optional(),
};

const finding = z.object({
  rule,
  severity,
  method: z.string(),
  url: z.string(),
  endpoint,
  at: sessionTime,
  exchange: count.describe("The exchange at fault, counted from 0."),
  throttledExchange: count.optional().describe("The response that it should have heeded."),
  call: z.int(),
  title: z.string(),
  evidence: z.string(),
  cause: z.string(),
  fix: z.string(),
  causeId: z.string().optional(),
  link: z.enum(["confirmed", "inferred"]).optional(),
  ...wait,
});

const attempt = z.object({
  exchange: count,
  at: sessionTime,
  status: z.int().optional().describe("Absent without a response; 0 when the connection broke."),
  throttledAt: sessionTime.optional(),
  deadline: sessionTime.optional(),
  permanent: z.literal(true).optional().describe("Its throttle is one that no wait will mend."),
  ...wait,
  severity: severity.optional().describe("Of its gravest finding."),
});

const call = z.object({
  id: count,
  method: z.string(),
  url: z.string(),
  item: z.string().optional().describe("Set when the call is one item of a batch."),
  outcome: z.enum(["pending", "succeeded", "failed", "waiting", "gave-up"]),
  attempts: z.array(attempt),
});

const tally = { requests: count, throttled: count, violations: count, warnings: count };

const scenario = z.object({
  id: z.string(),
  title: z.string(),
  verdict: z.enum(["pass", "warn", "fail", "inconclusive"]),
  evidence: z.string(),
  causeId: z.string().optional(),
  cause: z.string().optional(),
  fix: z.string().optional(),
  note: z.string().optional(),
  durationMs: z.number(),
  sessions: z.array(z.string()).describe("Ids of the stored sessions, one per run of the command."),
  calls: z.array(call),
});

export const reportSchema = z
  .object({
    version: z.literal(1).describe("Raised when a field is removed or changes its meaning."),
    verdict,
    summary: z.object({
      ...tally,
      injected: count,
      notes: count,
      waiting: count.describe("Throttled calls that were neither retried nor given up."),
      durationMs: z.number(),
      inconclusiveReason: z.string().optional(),
    }),
    origin: z.enum(["capture", "har", "audit"]),
    title: z.string().optional().describe("The command, or the name of the imported file."),
    startedAt: z.iso.datetime(),
    repeat: z.string().optional().describe("A command line with the same settings and seed."),
    settings: z.record(z.string(), z.unknown()).describe("As they were at the start."),
    changedSettings: z.record(z.string(), z.unknown()).describe("Those that were different at the end."),
    scenarios: z.array(scenario).optional().describe("Of an audit."),
    findings: z.array(finding),
    endpoints: z.array(z.object({ endpoint, ...tally })),
    calls: z
      .array(call)
      .describe("Calls that were throttled or have a finding. An audit's are in its scenarios."),
    activity: z
      .array(z.object({ at: sessionTime, ...tally }))
      .describe("The session in equal slices of time."),
    notices: z.array(z.object({ kind: z.string(), host: z.string(), count, detail: z.string().optional() })),
  })
  .meta({ title: "Retryscope report" });

export type Report = z.infer<typeof reportSchema>;
export type ReportFinding = z.infer<typeof finding>;
export type ReportCall = z.infer<typeof call>;
export type ReportAttempt = z.infer<typeof attempt>;
export type ReportScenario = z.infer<typeof scenario>;
export type Tally = Pick<Report["summary"], keyof typeof tally>;
