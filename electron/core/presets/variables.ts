import type { SeenRequest } from "./seen-request";

/** One limit as a response reports it. */
export interface LimitReading {
  id: string;
  size: number;
  seconds: number;
  remaining: number;
  cost: number;
  resetMs: number;
}

/** What a template can see. One that names a scope has the request alone. */
export interface TemplateContext {
  request: SeenRequest;
  moment?: Moment;
  waitMs?: number;
  limit?: LimitReading;
}

export interface Moment {
  /** Milliseconds since 1970. */
  wallClock: number;
  waitAsDate: boolean;
  /** One per answer, so that a header and the body can carry the same id. */
  uuid: string;
}

export type Variable = (context: TemplateContext) => string | number | undefined;

/** Keeps a deadline that is restated from slipping a second because two clocks differ by a millisecond. */
const CLOCK_SLACK_MS = 3;

const wholeSeconds = (ms: number): number => Math.max(0, Math.ceil(ms / 1000));
const epochAfter = (ms: number, now: number): number => Math.ceil((now + ms - CLOCK_SLACK_MS) / 1000);
const isoDate = (epoch: number): string => new Date(epoch * 1000).toISOString().replace(".000Z", "Z");
const httpDate = (epoch: number): string => new Date(epoch * 1000).toUTCString();

/** As Go prints a duration: `644ms`, `18.642s`, `6m0s`. */
function goDuration(exactMs: number): string {
  const ms = Math.ceil(exactMs);
  if (ms < 1000) return ms > 0 ? `${ms}ms` : "0s";
  const hours = Math.floor(ms / 3_600_000);
  const minutes = Math.floor(ms / 60_000) % 60;
  return `${hours ? `${hours}h` : ""}${hours || minutes ? `${minutes}m` : ""}${(ms % 60_000) / 1000}s`;
}

/** Every form rounds up: a client that waits as told is never early. */
const SPAN_FORMS: Record<string, (ms: number, now: number) => string | number> = {
  "": wholeSeconds,
  ".ms": (ms) => Math.ceil(ms),
  ".decimal": (ms) => Math.ceil(ms) / 1000,
  ".duration": goDuration,
  ".epoch": epochAfter,
  ".epochDecimal": (ms, now) => Math.ceil(now + ms) / 1000,
  ".iso": (ms, now) => isoDate(epochAfter(ms, now)),
  ".date": (ms, now) => httpDate(epochAfter(ms, now)),
};

function spanVariables(
  name: string,
  spanOf: (context: TemplateContext) => number | undefined,
): [string, Variable][] {
  return Object.entries(SPAN_FORMS).map(([suffix, form]) => [
    name + suffix,
    (context) => {
      const ms = spanOf(context);
      return ms === undefined || !context.moment ? undefined : form(ms, context.moment.wallClock);
    },
  ]);
}

const epochNow = (moment: Moment): number => Math.floor(moment.wallClock / 1000);
const wholeRemaining = (limit: LimitReading): number => Math.max(0, Math.floor(limit.remaining));
/** The cost for which a client that divides the shortfall by the refill rate arrives at this wait. */
const neededAfter = (limit: LimitReading, waitMs: number): number =>
  wholeRemaining(limit) + Math.ceil((waitMs * limit.size) / (limit.seconds * 1000));

const VARIABLES = new Map<string, Variable>([
  ...spanVariables("wait", ({ waitMs }) => waitMs),
  ...spanVariables("reset", ({ limit, waitMs }) => limit?.resetMs ?? waitMs),
  [
    "retryAfter",
    ({ waitMs = 0, moment }) =>
      moment?.waitAsDate ? httpDate(epochAfter(waitMs, moment.wallClock)) : wholeSeconds(waitMs),
  ],
  ["now.epoch", ({ moment }) => moment && epochNow(moment)],
  ["now.iso", ({ moment }) => moment && isoDate(epochNow(moment))],
  ["now.date", ({ moment }) => moment && httpDate(epochNow(moment))],
  ["uuid", ({ moment }) => moment?.uuid],
  ["hex", ({ moment }) => moment?.uuid.replaceAll("-", "").slice(8)],
  ["limitId", ({ limit }) => limit?.id],
  ["limit", ({ limit }) => limit?.size],
  ["remaining", ({ limit }) => limit && wholeRemaining(limit)],
  ["used", ({ limit }) => limit && limit.size - wholeRemaining(limit)],
  ["cost", ({ limit }) => limit?.cost],
  ["window", ({ limit }) => limit && Math.ceil(limit.seconds)],
  ["rate", ({ limit }) => limit && Number((limit.size / limit.seconds).toFixed(3))],
  ["needed", ({ limit, waitMs = 0 }) => limit && neededAfter(limit, waitMs)],
  ["braces", () => "{{"],
  ["method", ({ request }) => request.method],
  ["url", ({ request }) => request.url],
  ["host", ({ request }) => request.parts.host],
  ["path", ({ request }) => request.parts.path],
  ["credential", ({ request }) => request.credential],
]);

export function findVariable(name: string): Variable | undefined {
  const [family, ...path] = name.split(".");
  const rest = path.join(".");
  if (rest === "") return VARIABLES.get(name);
  switch (family) {
    case "path":
      return ({ request }) => request.parts.path.split("/")[Number(rest)];
    case "query":
      return ({ request }) => new URLSearchParams(request.parts.query).get(rest) ?? undefined;
    case "header":
      return ({ request }) => request.header(rest.toLowerCase());
    case "body":
      return ({ request }) => request.fieldText(path);
    default:
      return VARIABLES.get(name);
  }
}
