import { z } from "zod";
import { UserError } from "./user-error";

const between = (min: number, max: number): z.ZodNumber => {
  const error = `expected a number from ${min} to ${max}`;
  return z.number({ error }).min(min, { error }).max(max, { error });
};

const limitSetting = z.union(
  [z.literal("off"), z.strictObject({ size: z.int().positive(), seconds: z.number().positive() })],
  { error: 'expected "off" or {size, seconds}' },
);

export type LimitSetting = "off" | { size: number; seconds: number };

/** Every setting but `port` can change during a capture. `null` means "as the preset says". */
export type Settings = {
  /** Names or file paths. The first preset that watches a URL answers for it. */
  presets: string[];
  /** URL globs added to the first preset. */
  watch: string[];
  /** Off: no fault, limit or deadline is enforced. Traffic is still recorded and judged. */
  inject: boolean;
  /** 0 to 100. */
  failureRate: number | null;
  /** Fault ids. Empty: the preset's default faults. */
  faults: string[];
  /** Stop injecting at random after this many. Answers to early retries and spent limits do not count. */
  maxFaults: number | null;
  /** Seconds that an injected fault asks the client to wait. */
  retryAfter: number | null;
  retryAfterFormat: "seconds" | "date";
  limit: LimitSetting | null;
  /** Ids of preset options to switch on. */
  options: string[];
  latencyMs: number;
  /** `null`: a capture draws one, and its session records it. */
  seed: number | null;
  offline: boolean;
  port: number;
  toleranceMs: number;
  maxRetries: number;
  /** Also write request and response bodies to the session. */
  storeBodies: boolean;
  /** PEM files of private CAs to trust when calling the real API. */
  upstreamCaFiles: string[];
};

const settingsSchema = z.strictObject({
  presets: z.array(z.string().min(1)),
  watch: z.array(z.string().min(1)),
  inject: z.boolean(),
  failureRate: between(0, 100).nullable(),
  faults: z.array(z.string().min(1)),
  maxFaults: z.int().nonnegative().nullable(),
  retryAfter: between(0, 1e9).nullable(),
  retryAfterFormat: z.enum(["seconds", "date"]),
  limit: limitSetting.nullable(),
  options: z.array(z.string().min(1)),
  latencyMs: between(0, 600_000),
  seed: z.int().nullable(),
  offline: z.boolean(),
  port: between(0, 65_535).int(),
  toleranceMs: between(0, 60_000),
  maxRetries: z.int().nonnegative(),
  storeBodies: z.boolean(),
  upstreamCaFiles: z.array(z.string().min(1)),
}) satisfies z.ZodType<Settings>;

export const DEFAULT_SETTINGS: Settings = {
  presets: ["generic"],
  watch: [],
  inject: true,
  failureRate: null,
  faults: [],
  maxFaults: null,
  retryAfter: null,
  retryAfterFormat: "seconds",
  limit: null,
  options: [],
  latencyMs: 50,
  seed: null,
  offline: false,
  port: 8429,
  toleranceMs: 25,
  maxRetries: 10,
  storeBodies: false,
  upstreamCaFiles: [],
};

const storedSchema = z.object(settingsSchema.shape).partial();

/** Settings as a file holds them: one that an earlier release did not have takes its default. */
export function readStoredSettings(stored: unknown): Settings | undefined {
  const { data } = storedSchema.safeParse(stored);
  return data && { ...DEFAULT_SETTINGS, ...data };
}

export function patchSettings(settings: Settings, patch: unknown): Settings {
  const parsed = settingsSchema.partial().safeParse(patch);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(
      ({ path, message }) => `${path.join(".") || "settings"}: ${message}`,
    );
    throw new UserError(problems.join("; "));
  }
  const given = Object.entries(parsed.data).filter(([, value]) => value !== undefined);
  return { ...settings, ...Object.fromEntries(given) };
}

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, sec: 1, m: 60, min: 60, h: 3600, d: 86_400 };

/** Reads `5/10s`, `60/m`, `100/1h` or `off`. */
export function parseLimit(text: string): LimitSetting {
  const typed = text.toLowerCase().replaceAll(" ", "");
  if (typed === "off") return "off";
  const [, size, count, unit] = /^(\d+)\/(\d+(?:\.\d+)?)?(ms|s|sec|m|min|h|d)$/.exec(typed) ?? [];
  const limit = limitSetting.safeParse({
    size: Number(size),
    seconds: Number(count ?? 1) * (UNIT_SECONDS[unit ?? ""] ?? 0),
  });
  if (!limit.success)
    throw new UserError(`"${text}" is not a limit: expected N/DURATION, such as 5/10s, or off`);
  return limit.data;
}

export function formatLimit(limit: LimitSetting): string {
  return limit === "off" ? limit : `${limit.size}/${limit.seconds}s`;
}
