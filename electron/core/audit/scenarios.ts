import type { Preset } from "../presets/schema";
import { UserError } from "../user-error";
import { hiddenFromBrowsers, type Injection, quota, rateLimit, unavailable, withRetryAfter } from "./faults";

/** One run of the command under one fault. */
export interface Trial {
  /** Names its session. Trials with one key are run once, however many scenarios ask for them. */
  key: string;
  /** The fault's id in the session. */
  faultId: string;
  /** `now` is milliseconds since 1970. */
  inject: (preset: Preset, now: number) => Injection | undefined;
  waitSeconds: number;
  asDate?: true;
  /** Throttle every request, not only the first. Enough is known after this many retries of one call. */
  enoughRetries?: number;
  /** How long to follow a long wait or a run of retries. */
  watchSeconds: number;
  /** The same in a thorough audit. */
  thoroughSeconds?: number;
}

export interface Scenario {
  id: string;
  title: string;
  trials: [Trial, ...Trial[]];
}

/** Long enough to show the common caps of 5 and 10 s. */
const BRIEF_SECONDS = 12;

function waitOf(waitSeconds: number, more: Partial<Trial> = {}): Trial {
  return {
    key: `seconds, ${waitSeconds} s`,
    faultId: "rate-limit",
    inject: (preset) => ({ fault: rateLimit(preset) }),
    waitSeconds,
    watchSeconds: BRIEF_SECONDS,
    ...more,
  };
}

function header(key: string, value: (now: number) => string | undefined): Partial<Trial> {
  return {
    key,
    faultId: key,
    inject: (preset, now) => ({ fault: withRetryAfter(preset, rateLimit(preset), value(now)) }),
  };
}

export const SHORT_WAIT = waitOf(1);
export const LONGER_WAIT = waitOf(4);
/** Watched past a cap of 30 s, which undici has, while the other scenarios run beside it. */
export const LONG_WAIT = waitOf(65, { key: "long-wait", watchSeconds: 33, thoroughSeconds: 90 });
/** Read as milliseconds, this wait is one that can be measured. */
export const THOUSANDFOLD_WAIT = waitOf(1500, { watchSeconds: 4 });
export const UNTHROTTLED = waitOf(0, { key: "unthrottled", inject: () => undefined });

const BACKOFF = { enoughRetries: 5, watchSeconds: 10, thoroughSeconds: 90 };

const GENERAL: Scenario[] = [
  {
    id: "seconds",
    title: "Retry-After in seconds, with two different waits",
    trials: [SHORT_WAIT, LONGER_WAIT],
  },
  {
    id: "http-date",
    title: "Retry-After as an HTTP date",
    trials: [waitOf(4, { ...header("http-date", () => "{{retryAfter}}"), asDate: true })],
  },
  {
    id: "past-date",
    title: "Retry-After as a date that has passed",
    trials: [
      waitOf(
        0,
        header("past-date", (now) => new Date(now - 3_600_000).toUTCString()),
      ),
    ],
  },
  {
    id: "no-header",
    title: "A throttle that states no wait",
    trials: [waitOf(0, { ...header("no-header", () => undefined), ...BACKOFF })],
  },
  {
    id: "junk-header",
    title: "A Retry-After that cannot be read",
    trials: [waitOf(0, { ...header("junk-header", () => "soon"), ...BACKOFF })],
  },
  {
    id: "huge-wait",
    title: "A wait that overflows a 32-bit timer",
    trials: [waitOf(2_200_000, { key: "huge-wait", watchSeconds: 4, thoroughSeconds: 200 })],
  },
  { id: "long-wait", title: "A wait of 65 seconds", trials: [LONG_WAIT] },
  {
    id: "unavailable",
    title: "503 with Retry-After",
    trials: [
      waitOf(3, {
        key: "unavailable",
        faultId: "unavailable",
        inject: (preset) => ({ fault: unavailable(preset) }),
      }),
    ],
  },
  {
    id: "endless",
    title: "A throttle that never ends",
    trials: [waitOf(1, { key: "endless", enoughRetries: Infinity, watchSeconds: 24, thoroughSeconds: 200 })],
  },
  {
    id: "quota",
    title: "An error that waiting will not mend",
    trials: [waitOf(0, { key: "quota", faultId: "quota", inject: quota })],
  },
];

const FOR_BROWSERS: Scenario = {
  id: "hidden-header",
  title: "A wait that CORS hides from browser code",
  trials: [waitOf(4, { key: "hidden-header", inject: (preset) => ({ fault: hiddenFromBrowsers(preset) }) })],
};

function ownScenario(id: string, title: string): Scenario {
  const inject: Trial["inject"] = ({ faults }) => faults[id] && { fault: faults[id] };
  return { id, title, trials: [waitOf(2, { key: id, faultId: id, inject, thoroughSeconds: 90 })] };
}

/** The general scenarios, then one for each further fault of these presets. */
export function scenariosOf(presets: readonly Preset[], { fromBrowser = false } = {}): Scenario[] {
  const general = fromBrowser ? [...GENERAL, FOR_BROWSERS] : GENERAL;
  const scenarios = new Map(general.map((scenario) => [scenario.id, scenario]));
  for (const [id, { description = id }] of presets.flatMap(({ faults }) => Object.entries(faults)))
    if (id !== "rate-limit" && !scenarios.has(id)) scenarios.set(id, ownScenario(id, description));
  return [...scenarios.values()];
}

export function listScenarios(preset: Preset): { id: string; title: string }[] {
  return scenariosOf([preset]).map(({ id, title }) => ({ id, title }));
}

export function chooseScenarios(presets: readonly Preset[], ids: readonly string[]): Scenario[] {
  const all = scenariosOf(presets, { fromBrowser: true });
  return [...new Set(ids)].map((id) => {
    const scenario = all.find((candidate) => candidate.id === id);
    if (scenario) return scenario;
    throw new UserError(
      `unknown scenario "${id}": expected one of ${all.map((known) => known.id).join(", ")}`,
    );
  });
}
