import type { WaitFormat } from "./schema";

/** A length of time, or a moment in milliseconds since 1970. */
export type WaitValue = { ms: number } | { until: number };

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d)`;

/** The three forms of RFC 9110, section 5.6.7. `Date.parse` would read the last as local time. */
const HTTP_DATE_FORMS = [
  String.raw`[a-z]{3}, (?<day>\d\d?) (?<month>[a-z]{3}) (?<year>\d{4}) ${TIME} (?:GMT|UTC)`,
  String.raw`[a-z]{6,9}, (?<day>\d\d)-(?<month>[a-z]{3})-(?<year>\d\d) ${TIME} (?:GMT|UTC)`,
  String.raw`[a-z]{3} (?<month>[a-z]{3}) {1,2}(?<day>\d\d?) ${TIME} (?<year>\d{4})`,
].map((form) => new RegExp(`^${form}$`, "i"));

export function parseHttpDate(text: string, now: number): number | undefined {
  const parts = HTTP_DATE_FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return undefined;
  const month = MONTHS.indexOf(parts["month"]!.toLowerCase());
  const [day, hour, minute, second] = ["day", "hour", "minute", "second"].map((name) => Number(parts[name]));
  const moment = Date.UTC(fullYear(parts["year"]!, now), month, day, hour, minute);
  const exists = month >= 0 && new Date(moment).getUTCDate() === day && minute! < 60 && second! <= 60;
  return exists ? moment + second! * 1000 : undefined;
}

/** A two-digit year is never more than 50 years ahead. */
function fullYear(digits: string, now: number): number {
  if (digits.length === 4) return Number(digits);
  const latest = new Date(now).getUTCFullYear() + 50;
  return latest - ((latest - Number(digits)) % 100);
}

const NUMBER = /^\d{1,15}(?:\.\d{1,15})?$/;
const DURATION = /^(?:\d{1,15}(?:\.\d{1,15})?(?:ms|h|m|s)){1,4}$/;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/i;

/** `undefined`: unreadable, which is no hint. */
export function parseWait(value: string, format: WaitFormat, now: number): WaitValue | undefined {
  const text = value.trim();
  if (NUMBER.test(text)) {
    if (format === "rfc3339") return undefined;
    // Some APIs put a moment where others put a length, under one header name.
    if (format === "epoch" || (format === "seconds" && Number(text) > 1e9))
      return { until: Number(text) * 1000 };
    return { ms: Number(text) * (format === "milliseconds" ? 1 : 1000) };
  }
  if (format === "duration" && DURATION.test(text)) {
    const terms = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
    return { ms: terms.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit!]!, 0) };
  }
  let until: number | undefined;
  if (format === "retry-after") until = parseHttpDate(text, now);
  if (format === "rfc3339" && RFC_3339.test(text)) until = Date.parse(text);
  return until === undefined || Number.isNaN(until) ? undefined : { until };
}
