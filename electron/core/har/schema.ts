import { z } from "zod";
import { headerSchema } from "../session/event-schema";
import { UserError } from "../user-error";

/* What is read of a HAR file. Writers leave out or null much that the format requires, so little is required here. */

const text = z.string().nullish();
/** -1 and null both mean that a phase did not happen. */
const milliseconds = z
  .number()
  .max(1e11)
  .nullish()
  .transform((ms) => Math.max(0, ms ?? 0));
const headers = z
  .array(z.object({ name: z.string(), value: z.union([z.string(), z.number()]).nullish() }))
  .nullish();

const DATE = "expected a date and time such as 2026-05-01T12:00:00.000Z";

/** Parsed as events once the entry's own fields are put back into them. */
const ownEvents = z.array(z.looseObject({ order: z.number() }));

export const entrySchema = z.object({
  startedDateTime: z
    .string({ error: DATE })
    .refine((date) => /^\d{4}-\d\d-\d\d[T ]\d\d:/.test(date) && Date.parse(date) >= 0, DATE),
  time: milliseconds,
  timings: z
    .object({
      blocked: milliseconds,
      dns: milliseconds,
      connect: milliseconds,
      ssl: milliseconds,
      send: milliseconds,
      wait: milliseconds,
      receive: milliseconds,
    })
    .nullish(),
  request: z.object({
    method: z.string().min(1),
    url: z.string(),
    httpVersion: text,
    headers,
    bodySize: z.number().nullish(),
    postData: z.object({ mimeType: text, text, params: z.array(z.unknown()).nullish() }).nullish(),
  }),
  response: z
    .object({
      status: z.int().min(-1).max(999).nullish(),
      headers,
      content: z.object({ size: z.number().nullish(), text, encoding: text }).nullish(),
      _error: z.unknown().optional(),
      _fetchedViaServiceWorker: z.unknown().optional(),
    })
    .nullish(),
  _fromCache: z.unknown().optional(),
  _fetchType: z.unknown().optional(),
  _retryscope: z.object({ events: ownEvents }).optional(),
});

export const ownLogSchema = z.object({
  header: headerSchema.optional(),
  events: ownEvents.default([]),
  scenarios: z.unknown().optional(),
});

export type HarEntry = z.output<typeof entrySchema>;
export type OwnLog = z.output<typeof ownLogSchema>;

/** `place` says where in the file the value is, such as `log.entries[3]`. */
export function parseAt<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  place: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  throw new UserError(`${place}${steps.join("")}: ${message.replace(/^Invalid input: /, "")}`);
}
