import { z } from "zod";
import { readStoredSettings, type Settings } from "../settings";
import { SESSION_FORMAT, type SessionEvent, type SessionHeader } from "./events";

const at = z.number();
const id = z.int().nonnegative();
const text = z.string().optional();
const number = z.number().optional();
const flag = z.literal(true).optional();
/** Checked in place: `z.array` copies each list, and they are most of a journal. */
const headers = z.custom<string[]>(
  (list) => Array.isArray(list) && list.length % 2 === 0 && list.every((part) => typeof part === "string"),
);
const identity = { method: z.string(), url: z.string(), credential: text, bodyHash: text, range: text };
const body = z.object({ text: z.string(), binary: flag, truncated: flag }).optional();

const storedSettings = z.unknown().transform(readStoredSettings).pipe(z.custom<Settings>(Boolean));

const throttles = z
  .array(
    z.object({
      kind: z.enum(["retryable", "permanent"]),
      reason: text,
      waitMs: number,
      signal: text,
      absolute: flag,
      hidden: flag,
      item: text,
      itemStatus: number,
      retryAs: z.object(identity).optional(),
    }),
  )
  .optional();

export const eventSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("request"),
    id,
    at,
    ...identity,
    since: number,
    connection: number,
    httpVersion: z.string(),
    headers,
    preset: z.string(),
    scope: z.string(),
    bodySize: number,
    uploading: flag,
    counter: number,
    callId: text,
    idempotencyKey: text,
    items: z.array(z.object({ ...identity, item: z.string() })).optional(),
  }),
  z.object({ type: z.literal("upload"), id, at, bodyHash: text, bodySize: z.number() }),
  z.object({
    type: z.literal("response"),
    id,
    at,
    status: z.int(),
    source: z.enum(["injected", "offline", "upstream", "proxy"]),
    headers,
    fault: text,
    trigger: z.enum(["random", "forced", "limit", "early-retry"]).optional(),
    enforcedUntil: number,
    throttles,
    undecided: flag,
    budgets: z
      .array(z.object({ name: z.string(), remaining: z.number(), limit: number, blockedMs: number }))
      .optional(),
    body: text,
    size: number,
    error: text,
  }),
  z.object({ type: z.literal("end"), id, at, size: z.number(), throttles, body: text, error: text }),
  z.object({ type: z.literal("bodies"), id, at, request: body, response: body }),
  z.object({
    type: z.literal("notice"),
    at,
    kind: z.enum(["unwatched", "certificate-rejected", "malformed-request", "unreachable"]),
    host: z.string(),
    detail: text,
  }),
  z.object({ type: z.literal("settings"), at, settings: storedSettings }),
  z.object({ type: z.literal("tick"), at }),
  z.object({ type: z.literal("reset"), at }),
  z.object({ type: z.literal("stop"), at, appEnded: z.boolean() }),
]) satisfies z.ZodType<SessionEvent>;

export const headerSchema = z.object({
  format: z.literal(SESSION_FORMAT),
  version: z.int().positive(),
  startedAt: z.number().min(0).max(8e15),
  origin: z.enum(["capture", "har"]),
  title: text,
  settings: storedSettings,
}) satisfies z.ZodType<SessionHeader>;
