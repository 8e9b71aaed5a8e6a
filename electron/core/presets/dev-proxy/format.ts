import { z } from "zod";
import { isObject } from "../config-file";
import { urlGlobs } from "../schema";

/* Dev Proxy's files, with its defaults. It reads keys and choices in any letter case, and numbers from strings. */

function anyCase<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const names = new Map(Object.keys(shape).map((name) => [name.toLowerCase(), name]));
  const rename = (fields: Record<string, unknown>): unknown =>
    Object.fromEntries(
      Object.entries(fields)
        .filter(([, value]) => value !== null)
        .map(([key, value]) => [names.get(key.toLowerCase()) ?? key, value]),
    );
  return z.preprocess((value) => (isObject(value) ? rename(value) : value), z.object(shape));
}

function choice<const Name extends string>(usual: Name, other: Name): z.ZodType<Name> {
  const canonical = (value: unknown): unknown =>
    [usual, other].find((name) => name.toLowerCase() === String(value).toLowerCase()) ?? value;
  return z.preprocess(canonical, z.enum([usual, other])).default(usual as never);
}

const number = z.coerce.number({ error: "expected a number" });
const amount = number.nonnegative({ error: "expected 0 or more" });
const positive = number.positive({ error: "expected more than 0" });
const percent = amount.max(100, { error: "expected 0 to 100" });
const status = number.int().min(100).max(999);
const urls = urlGlobs.default([]);

export const mainFile = anyCase({
  plugins: z
    .array(
      anyCase({
        name: z.string(),
        enabled: z.union([z.boolean(), z.stringbool()], { error: "expected true or false" }).default(true),
        configSection: z.string().optional(),
        urlsToWatch: urls,
      }),
    )
    .max(100),
  urlsToWatch: urls,
  /** Where the rate was set up to v0.24. */
  rate: percent.optional(),
  filterByHeaders: z.array(z.unknown()).default([]),
  watchPids: z.array(z.unknown()).default([]),
  watchProcessNames: z.array(z.unknown()).default([]),
});

export const responseFile = anyCase({
  statusCode: status.optional(),
  headers: z
    .array(anyCase({ name: z.string().trim(), value: z.coerce.string().trim().default("") }))
    .default([]),
  body: z.json().optional(),
});

export const errorsFile = anyCase({
  errors: z
    .array(
      anyCase({
        request: anyCase({
          url: z.string().optional(),
          method: z.string().optional(),
          bodyFragment: z.string().optional(),
        }).optional(),
        responses: z.array(responseFile).default([]),
      }),
    )
    .default([]),
  /** The whole file up to v0.19. */
  responses: z.array(responseFile).default([]),
});

const random = { rate: percent.optional(), retryAfterInSeconds: amount.default(5) };
export const genericErrorOptions = anyCase({ ...random, errorsFile: z.string().default("errors.json") });
export const graphErrorOptions = anyCase({ ...random, allowedErrors: z.array(status).default([]) });
export const latencyOptions = anyCase({ minMs: amount.default(0), maxMs: amount.default(5000) });

const window = {
  resetTimeWindowSeconds: positive.default(60),
  whenLimitExceeded: choice("Throttle", "Custom"),
};

export const rateLimitOptions = anyCase({
  ...window,
  rateLimit: positive.default(120),
  costPerRequest: amount.default(2),
  warningThresholdPercent: percent.default(80),
  headerLimit: z.string().default("RateLimit-Limit"),
  headerRemaining: z.string().default("RateLimit-Remaining"),
  headerReset: z.string().default("RateLimit-Reset"),
  headerRetryAfter: z.string().default("Retry-After"),
  resetFormat: choice("SecondsLeft", "UtcEpochSeconds"),
  customResponseFile: z.string().default("rate-limit-response.json"),
});

export const tokenLimitOptions = anyCase({
  ...window,
  promptTokenLimit: positive.default(5000),
  completionTokenLimit: positive.default(5000),
  headerRetryAfter: z.string().default("retry-after"),
  customResponseFile: z.string().default("token-limit-response.json"),
});

export type DevProxyResponse = z.output<typeof responseFile>;

/** The key as the file spells it. */
export function keyInAnyCase(fields: Record<string, unknown>, name: string): string | undefined {
  return Object.keys(fields).find((key) => key.toLowerCase() === name.toLowerCase());
}
