import { formatDuration } from "../../electron/core/format";
import type { WaitFormat } from "../../electron/core/presets/schema";
import { parseWait } from "../../electron/core/presets/wait-values";

/** A reset that is a larger number than this is seconds since 1970, not seconds to go. */
const EPOCH_FROM = 1e9;

type Explain = (value: string, unit: string, sentAt: number) => string | undefined;

function waitMs(value: string, formats: WaitFormat[], sentAt: number): number | undefined {
  const wait = formats.map((format) => parseWait(value, format, sentAt)).find(Boolean);
  return wait && ("ms" in wait ? wait.ms : Math.max(0, wait.until - sentAt));
}

const retryAfter =
  (format: WaitFormat): Explain =>
  (value, _unit, sentAt) => {
    const ms = waitMs(value, [format], sentAt);
    if (ms === undefined) return "Not a wait that can be read, so back off as if there were none.";
    return ms === 0 ? "No wait is needed." : `Wait at least ${formatDuration(ms)} before sending this again.`;
  };

const reset: Explain = (value, unit, sentAt) => {
  const ms = waitMs(
    value,
    Number(value) > EPOCH_FROM ? ["epoch"] : ["retry-after", "duration", "rfc3339"],
    sentAt,
  );
  return ms === undefined
    ? undefined
    : `The budget of ${unit} resets ${formatDuration(ms)} after this response.`;
};

const parameter = (value: string, names: string): string | undefined =>
  new RegExp(`(?:^|[;, ])(?:${names})=(\\d+)`).exec(value)?.[1];

const RULES: [RegExp, Explain][] = [
  [/retry-after-ms$/, retryAfter("milliseconds")],
  [/retry-after$/, retryAfter("retry-after")],
  [
    /should-retry$/,
    (value) => (value === "false" ? "The API says not to retry." : "The API says that a retry may work."),
  ],
  [
    /^ratelimit$/,
    (value) => {
      const [remaining, seconds] = [parameter(value, "r|remaining"), parameter(value, "t|reset")];
      return (
        remaining &&
        `${remaining} left${seconds ? `; more in ${formatDuration(Number(seconds) * 1000)}` : ""}.`
      );
    },
  ],
  [
    /ratelimit-policy$/,
    (value) => {
      const [quota, seconds] = [parameter(value, "q") ?? /^\d+/.exec(value)?.[0], parameter(value, "w")];
      return (
        quota && `The limit is ${quota}${seconds ? ` every ${formatDuration(Number(seconds) * 1000)}` : ""}.`
      );
    },
  ],
  [
    /rate-?limit.*remaining/,
    (value, unit) => (value === "0" ? `No ${unit} are left for now.` : `${value} ${unit} can still be used.`),
  ],
  [/rate-?limit.*reset/, reset],
  [/rate-?limit.*used/, (value, unit) => `${value} ${unit} have been used in this period.`],
  [/rate-?limit.*-limit(?:-|$)/, (value, unit) => `The limit is ${value} ${unit} in each period.`],
  [/rate-?limit-(?:resource|bucket)$/, () => "The budget that this request counts against."],
  [/(?:rate-?limit|throttle)-(?:scope|global)$/, () => "Whom the limit applies to."],
  [/rate-?limited-reason$|throttle-information$/, () => "Which limit was hit."],
  [/throttle-limit-percentage$/, (value) => `${Math.round(Number(value) * 100)} % of the limit is used.`],
  [/resource-unit$/, (value) => `This request cost ${value} of the limit's units.`],
  [/call-limit$/, (value) => `${value.replace("/", " of ")} requests in the bucket are used.`],
  [/concurrent-requests$/, (value) => `${value} requests were under way at once.`],
];

/** A rate-limit header in words. `sentAt` is when the response was sent, in milliseconds since 1970. */
export function explainHeader(name: string, value: string, sentAt: number): string | undefined {
  const lowerName = name.toLowerCase();
  const unit = /(?:input-|output-|project-)?tokens/.exec(lowerName)?.[0].replace("-", " ") ?? "requests";
  return RULES.find(([pattern]) => pattern.test(lowerName))?.[1](value.trim(), unit, sentAt);
}
