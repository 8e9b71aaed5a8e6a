import type { RawHeaders } from "../session/events";
import type { ExchangeDetail } from "../session/types";
import { splitUrl } from "../url";
import { UserError } from "../user-error";
import { idFromName } from "./parse";
import type { Fault, PresetInput, WaitFormat, WaitSignal } from "./schema";

/** Only these are copied. Any other header may hold a cookie, a token or an account's id. */
const THROTTLE_HEADER = /^content-type$|retry|rate-?limit(?!.*(?:key|token$|user|account))|throttl/i;
const SECRET_FIELD =
  /("[\w-]*(?:secret|password|token|key|auth|session|signature)"\s*:\s*")(?:[^"\\]|\\.)*/gi;
/** E-mail addresses, and long words with a digit in them: keys and ids. */
const SECRET_WORD = /\b[\w.+-]{1,64}@[\w.-]+|(?<![\w+=-])(?=[\w+=-]*\d)[\w+=-]{16,}/g;
const HIDDEN = "REDACTED";

const WAIT_TEMPLATES: Record<WaitFormat, string> = {
  "retry-after": "{{retryAfter}}",
  seconds: "{{wait}}",
  milliseconds: "{{wait.ms}}",
  duration: "{{wait.duration}}",
  epoch: "{{wait.epoch}}",
  rfc3339: "{{wait.iso}}",
};

/** A preset for the exchange's host that throttles as this response did, with a wait that is always current. */
export function presetFromExchange(detail: ExchangeDetail): PresetInput {
  const { status, responseBody } = detail;
  if (!status || detail.source === "proxy" || (status < 400 && !detail.throttled))
    throw new UserError("Choose a response in which the API throttled or refused a request.");

  const headers: Record<string, string> = {};
  const waits: WaitSignal[] = [];
  for (const [name, value] of pairs(detail.responseHeaders)) {
    if (!THROTTLE_HEADER.test(name)) continue;
    const format = waitFormatOf(name.toLowerCase(), value);
    headers[name] = format ? WAIT_TEMPLATES[format] : withoutSecrets(value, detail);
    if (format) waits[/retry/i.test(name) ? "unshift" : "push"]({ header: name, format });
  }

  const text = responseBody && !responseBody.binary ? withoutSecrets(responseBody.text, detail) : "";
  const { origin, host } = splitUrl(detail.url);
  const seconds = Number(headerValue(detail.responseHeaders, "retry-after"));
  return {
    id: idFromName(host),
    name: host,
    description: `Made from a ${status} response`,
    urls: [`${origin}/*`],
    ...(seconds > 0 && { retryAfter: seconds }),
    faults: { "rate-limit": { status, headers, ...bodyOf(text) } },
    ...(waits.length > 0 && { waits }),
    ...recogniserOf(status, text, waits),
  };
}

function pairs(headers: RawHeaders): [string, string][] {
  return headers.flatMap((name, index) => (index % 2 === 0 ? [[name, headers[index + 1] ?? ""]] : []));
}

function headerValue(headers: RawHeaders, wanted: string): string | undefined {
  return pairs(headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
}

function waitFormatOf(name: string, value: string): WaitFormat | undefined {
  if (name === "retry-after") return "retry-after";
  if (!/retry-after|retry-in|reset/.test(name)) return undefined;
  if (name.endsWith("-ms")) return "milliseconds";
  if (/^\d{10}(?:\.\d+)?$/.test(value)) return "epoch";
  if (/^\d{1,9}(?:\.\d+)?$/.test(value)) return "seconds";
  if (/^\d{4}-\d\d-\d\dT/.test(value)) return "rfc3339";
  return /^[\d.]+[hms]/.test(value) ? "duration" : undefined;
}

/** APIs echo what they were sent, so the values of the query go too. */
function withoutSecrets(text: string, { url }: ExchangeDetail): string {
  const sent = splitUrl(url).query.match(/(?<==)[^&]{8,}/g) ?? [];
  return sent
    .reduce((rest, value) => rest.replaceAll(value, HIDDEN), text)
    .replaceAll(SECRET_FIELD, `$1${HIDDEN}`)
    .replaceAll(SECRET_WORD, HIDDEN)
    .replaceAll("{{", "{ {");
}

function bodyOf(text: string): Pick<Fault, "body" | "text"> {
  try {
    return { body: JSON.parse(text) as Fault["body"] };
  } catch {
    return text === "" ? {} : { text };
  }
}

/** A status such as 403 has other uses, so the throttle is known by its wait header or by its own words. */
function recogniserOf(status: number, text: string, [wait]: WaitSignal[]): Pick<PresetInput, "recognise"> {
  if (status === 429 || status === 503 || wait?.format === "retry-after") return {};
  const words = /rate.?limit(?:.exceeded)?|throttl|too.many|quota|slow.?down/i.exec(text)?.[0];
  return {
    recognise: [{ if: { status: [status], ...(words && { bodyContains: [words] }) }, as: "retryable" }],
  };
}
