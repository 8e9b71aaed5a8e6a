import type { Fault, Preset, ResponseMatch } from "../presets/schema";

/* The audit's faults. Each is made from the preset's own, so that an SDK sees the body that it expects. */

export interface Injection {
  fault: Fault;
  /** Rules that the preset needs in order to read this fault. */
  recognise?: Preset["recognise"];
}

const WAIT_VARIABLE = /\{\{#?(?:wait|retryAfter|reset)\b/;

const PLAIN: Fault = { status: 429, chance: 1 };

/** Takes out every field and sentence that holds the wait. */
function withoutWait<Value>(value: Value): Value {
  if (typeof value === "string") {
    const sentences = value.split(/(?<=[.!] )/).filter((sentence) => !WAIT_VARIABLE.test(sentence));
    return (sentences.length > 0 ? sentences.join("").trimEnd() : undefined) as Value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutWait) as Value;
  const fields = Object.entries(value).map(([name, field]) => [name, withoutWait(field as unknown)] as const);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined)) as Value;
}

/** The fault with this as its `Retry-After`, or with none, and no other statement of a wait. */
export function withRetryAfter(preset: Preset, fault: Fault, value: string | undefined): Fault {
  const waitHeaders = new Set([
    "retry-after",
    "retry-after-ms",
    ...preset.waits.map(({ header }) => header?.toLowerCase()),
  ]);
  const headersOf = (headers: Fault["headers"] = {}): Fault["headers"] => ({
    ...Object.fromEntries(Object.entries(headers).filter(([name]) => !waitHeaders.has(name.toLowerCase()))),
    ...(value !== undefined && { "Retry-After": value }),
  });
  const { headers, variants, ...rest } = withoutWait(fault);
  return {
    ...rest,
    headers: headersOf(headers),
    variants: variants?.map((variant) =>
      variant.headers ? { ...variant, headers: headersOf(variant.headers) } : variant,
    ),
  };
}

/** The preset's ordinary throttle, for any request and with whatever wait the trial asks for. */
export function rateLimit(preset: Preset): Fault {
  const fault = { ...(preset.faults["rate-limit"] ?? PLAIN), when: undefined, retryAfter: undefined };
  return WAIT_VARIABLE.test(JSON.stringify(fault)) ? fault : withRetryAfter(preset, fault, "{{retryAfter}}");
}

/** The ordinary throttle, with headers that browser code on another origin may not read. */
export function hiddenFromBrowsers(preset: Preset): Fault {
  const fault = rateLimit(preset);
  return { ...fault, headers: { ...fault.headers, "Access-Control-Expose-Headers": "Content-Length" } };
}

export function unavailable(preset: Preset): Fault {
  const own = Object.values(preset.faults).find(({ status, when }) => status === 503 && !when);
  const fault = own ?? { ...PLAIN, status: 503, body: { error: { message: "Service unavailable" } } };
  return withRetryAfter(preset, { ...fault, retryAfter: undefined }, "{{retryAfter}}");
}

function matches(fault: Fault, { status, bodyContains }: ResponseMatch): boolean {
  const body = (fault.text ?? JSON.stringify(fault.body ?? "")).toLowerCase();
  return (
    (status?.includes(fault.status) ?? true) &&
    (bodyContains ?? []).some((text) => body.includes(text.toLowerCase()))
  );
}

const QUOTA_CODE = "insufficient_quota";

/** An error that waiting will not mend: the preset's own if it has one, and one about quota above all. */
export function quota(preset: Preset): Injection {
  const permanent = Object.entries(preset.faults).filter(
    ([, fault]) =>
      !fault.when && preset.recognise.find((rule) => matches(fault, rule.if))?.as === "permanent",
  );
  const [, fault] = permanent.find(([id]) => id.includes("quota")) ?? permanent[0] ?? [];
  if (fault) return { fault };
  const error = {
    code: QUOTA_CODE,
    type: QUOTA_CODE,
    message: "Your quota is spent. Retrying will not help.",
  };
  return {
    fault: { ...PLAIN, body: { error } },
    recognise: [
      { if: { status: [429], bodyContains: [QUOTA_CODE] }, as: "permanent", reason: "the quota is spent" },
    ],
  };
}

/** A copy of the preset that injects this into every request, under this id; without an injection, nothing. */
export function derivePreset(preset: Preset, id: string, injection: Injection | undefined): Preset {
  if (!injection) return { ...preset, failureRate: 0 };
  const others = Object.entries(preset.faults).map(
    ([name, fault]) => [name, { ...fault, default: false }] as const,
  );
  const readsRetryAfter = preset.waits.some(({ header }) => header?.toLowerCase() === "retry-after");
  return {
    ...preset,
    failureRate: 100,
    faults: {
      ...Object.fromEntries(others),
      [id]: { ...injection.fault, default: true, chance: 1, group: undefined },
    },
    recognise: [...(injection.recognise ?? []), ...preset.recognise],
    waits: readsRetryAfter
      ? preset.waits
      : [...preset.waits, { header: "retry-after", format: "retry-after" }],
  };
}
