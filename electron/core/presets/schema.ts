import { z } from "zod";

/*
 * The preset format. Strings marked "template" may hold `{{name}}` or `{{name|fallback}}`; a JSON string that is
 * exactly `{{#name}}` becomes a bare number. `variables.ts` lists the names.
 */

export const FORMAT_VERSION = 1;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

const texts = z.array(z.string());
export const urlGlobs = z.array(z.string().max(2000)).max(1000);
const headerMap = z.record(z.string().regex(HEADER_NAME, "expected a header name"), z.string());
const id = z.string().regex(/^[\w.-]+$/, "expected letters, digits, dots, dashes or underscores");
const status = z.int().min(200).max(599);
const seconds = z.number().nonnegative().max(1e9);
const delayMs = z.number().nonnegative().max(3_600_000);

const requestMatch = z
  .strictObject({
    urls: urlGlobs.optional().describe("URL globs, as in the preset's own `urls`."),
    within: urlGlobs.optional().describe("A second list of URL globs, which must match too."),
    methods: texts.optional(),
    headers: headerMap.optional().describe("Header name to a glob of its value; `*` means present."),
    bodyContains: z.string().optional().describe("Text in the request body, in any letter case."),
    bodyFields: z
      .record(z.string(), z.json())
      .optional()
      .describe("Dotted path in a JSON body to its value."),
    anonymous: z.boolean().optional().describe("Whether the request has no credential."),
    option: id.optional().describe("Only while this option of the preset is on."),
  })
  .describe("Which requests this applies to. Every field given must match.");

const responseMatch = z
  .strictObject({
    status: z.array(status).optional(),
    headers: headerMap.optional().describe("Header name to a glob of its value; `*` means present."),
    bodyContains: texts.optional().describe("Any one of these is in the body, in any letter case."),
  })
  .describe("Which responses this applies to. Every field given must match.");

const answer = {
  when: requestMatch.optional(),
  headers: headerMap.optional().describe("Values are templates. Content-Length is always computed."),
  body: z.json().optional().describe("Sent as JSON. Its strings are templates."),
  text: z.string().optional().describe("A body that is not JSON (template)."),
  base64: z.base64().optional().describe("A binary body."),
  events: z
    .array(z.strictObject({ event: z.string().optional(), data: z.json() }))
    .optional()
    .describe("A body of server-sent events. `data` that is a string is sent as it is."),
};

const fault = z.strictObject({
  ...answer,
  description: z.string().optional(),
  status: status.default(429),
  default: z.boolean().optional().describe("Injected when no fault is chosen. Default: only `rate-limit`."),
  retryAfter: seconds.optional().describe("Seconds to wait, instead of the preset's."),
  action: z.enum(["reset", "hang"]).optional().describe("Break the connection instead of answering."),
  blocksScope: z
    .boolean()
    .optional()
    .describe("While its wait lasts, every request in the scope gets it too."),
  limitHeaders: z.boolean().optional().describe("False: it is sent without the headers of the limits."),
  perItem: z.boolean().optional().describe("In a batch, fail single items and answer the batch with 200."),
  group: z
    .string()
    .optional()
    .describe("Of the faults that match a request, only the first one's group is drawn from."),
  chance: z
    .number()
    .min(0)
    .max(1)
    .default(1)
    .describe("Share of draws of this fault that are really injected."),
  variants: z
    .array(z.strictObject({ ...answer, status: status.optional() }))
    .optional()
    .describe("The first whose `when` matches overrides the status, headers and body."),
  unconfirmed: z.string().optional().describe("What about this fault no source confirms."),
});

const limit = z.strictObject({
  description: z.string().optional(),
  kind: z.enum(["window", "bucket", "concurrency"]).default("window"),
  size: z.number().positive(),
  seconds: seconds.positive().default(60).describe("Length of the window, or time to refill the bucket."),
  when: requestMatch.optional(),
  group: z.string().optional().describe("Of the limits in one group, only the first that matches applies."),
  scope: z.string().optional().describe("Template; one budget per value. Default: the preset's `scope`."),
  cost: z
    .union(
      [
        z.number().nonnegative(),
        z.enum(["input-tokens", "max-tokens"]),
        z.strictObject({ responseField: z.string() }),
      ],
      { error: 'expected a number, "input-tokens", "max-tokens" or {responseField}' },
    )
    .default(1)
    .describe(
      "A number; `input-tokens` (body length / 4); `max-tokens` (the larger of that and the output cap in the body); " +
        "or a numeric field of the response, charged afterwards.",
    ),
  fault: id.default("rate-limit").describe("The fault that answers when the limit is spent."),
  tooLargeFault: id.optional().describe("The fault for a request that costs more than the whole limit."),
  headers: headerMap.optional().describe("Templates, added to every response that this limit counted."),
  headersFrom: z
    .number()
    .min(0)
    .max(100)
    .default(0)
    .describe("Send the headers once this percentage is used."),
  headersOption: id.optional().describe("Send the headers only while this option is on."),
  headersOnFaults: z.boolean().default(true),
  countsRefused: z.boolean().default(false).describe("Throttled requests use up the budget too."),
  freeStatuses: z.array(status).optional().describe("Responses that are refunded, such as 304."),
  freeWhen: requestMatch.optional().describe("Requests that cost nothing, but whose answers show the limit."),
  adjustable: z
    .boolean()
    .optional()
    .describe("`--limit` rescales it. Default: timed limits with a numeric cost."),
  enabled: z.boolean().default(true).describe("False: off until `--limit` is given."),
  unconfirmed: z.string().optional(),
});

const waitFormat = z
  .enum(["retry-after", "seconds", "milliseconds", "duration", "epoch", "rfc3339"])
  .describe("`retry-after`: seconds or an HTTP date. `duration`: `6m0s`. `epoch`: seconds since 1970.");

const responseValue = {
  header: z.string().optional(),
  bodyField: z.string().optional().describe("Dotted path in a JSON body; `*` searches an array."),
  after: z
    .string()
    .optional()
    .describe("Read the value that follows this text, such as `t=` or `try again in `."),
};

const waitSignal = z.strictObject({
  ...responseValue,
  format: waitFormat.default("retry-after"),
  minimum: seconds.optional().describe("A documented wait in seconds that no header states."),
  deficit: z
    .strictObject({ needed: z.string(), available: z.string(), perSecond: z.string() })
    .optional()
    .describe("Body fields; the wait is (needed - available) / perSecond."),
  if: responseMatch.optional(),
});

const budgetSignal = z.strictObject({
  name: z.string().describe("What is counted, such as `requests`."),
  nameHeader: z.string().optional().describe("A header that tells this budget from the API's others."),
  limit: z.strictObject(responseValue).optional(),
  remaining: z.strictObject(responseValue).optional(),
  used: z.strictObject(responseValue).optional(),
  reset: z.strictObject({ ...responseValue, format: waitFormat }).optional(),
  refills: z
    .boolean()
    .default(false)
    .describe("The reset is when the budget is full, not when it first has room."),
});

const recogniser = z.strictObject({
  when: requestMatch.optional(),
  if: responseMatch,
  as: z
    .enum(["retryable", "permanent", "none"])
    .describe("`permanent`: waiting will not help. `none`: not a throttle, whatever its status."),
  reason: z.string().optional().describe("Shown in findings, such as `the quota is spent`."),
});

/** A preset with `extends` already applied. */
export const presetSchema = z.strictObject({
  version: z
    .literal(FORMAT_VERSION, { error: `expected ${FORMAT_VERSION}; a later format needs a later Retryscope` })
    .optional(),
  id,
  name: z.string().min(1),
  description: z.string().optional(),
  aliases: z.array(id).default([]),
  sources: texts.default([]),
  unconfirmed: texts.default([]),
  urls: urlGlobs.describe("Globs: `*` is any text, a leading `!` excludes, the first match decides."),
  example: z
    .strictObject({ method: z.string().default("GET"), url: z.url(), body: z.json().optional() })
    .optional()
    .describe("A typical request, for the demo and for hints."),
  failureRate: z.number().min(0).max(100).default(50),
  retryAfter: seconds.default(2).describe("Seconds that an injected fault asks for."),
  earlyRetryPenalty: seconds.default(0).describe("Seconds that each early retry adds to the wait."),
  scope: z
    .string()
    .default("{{host}} {{credential}}")
    .describe("Template: requests with one value share a throttle."),
  scopes: z
    .array(z.strictObject({ when: requestMatch, scope: z.string() }))
    .default([])
    .describe("The first match replaces `scope`. Requests whose scope is empty wait for no other."),
  options: z
    .record(id, z.string())
    .default({})
    .describe("Id to label of behaviour that is off until chosen."),
  secretPaths: texts.default([]).describe("Paths with a token in them: `/api/webhooks/*/{secret}`."),
  headers: headerMap.default({}).describe("Templates, added to every answer that Retryscope makes."),
  batch: z
    .strictObject({ urls: urlGlobs, failedDependency: z.json().optional() })
    .optional()
    .describe("JSON batches of `{requests: [{id, method, url}]}`, and the body of a 424 item."),
  faults: z.record(id, fault).default({}),
  limits: z.record(id, limit).default({}),
  delays: z
    .array(z.strictObject({ when: requestMatch.optional(), minMs: delayMs, maxMs: delayMs }))
    .default([]),
  offline: z
    .array(z.strictObject({ ...answer, status: status.default(200) }))
    .default([])
    .describe("Success responses for offline mode; the first match answers."),
  recognise: z
    .array(recogniser)
    .default([])
    .describe(
      "The first match says whether a response, real or injected, is a throttle. Otherwise 429, 503 and 529 are, " +
        "and so are 413, a redirect and the statuses of this preset's faults when they state a wait.",
    ),
  waits: z
    .array(waitSignal)
    .default([
      { header: "retry-after-ms", format: "milliseconds" },
      { header: "retry-after", format: "retry-after" },
    ])
    .describe("Where a throttle states its wait; the first readable one counts."),
  budgets: z.array(budgetSignal).default([]).describe("Where responses say how much of a limit remains."),
});

export type Preset = z.output<typeof presetSchema>;
export type PresetInput = z.input<typeof presetSchema>;
export type RequestMatch = z.output<typeof requestMatch>;
export type ResponseMatch = z.output<typeof responseMatch>;
export type Fault = z.output<typeof fault>;
export type Limit = z.output<typeof limit>;
export type AnswerData = Pick<Fault, keyof typeof answer | "status">;
export type WaitFormat = z.output<typeof waitFormat>;
export type WaitSignal = z.output<typeof waitSignal>;
export type ResponseValue = Pick<WaitSignal, keyof typeof responseValue>;
export type BudgetSignal = z.output<typeof budgetSignal>;
