import { headerPairs, indexHeaders } from "../session/headers";
import { MASK } from "../session/secrets";
import type { ExchangeDetail } from "../session/types";
import { splitUrl } from "../url";
import { UserError } from "../user-error";
import { idFromName } from "./parse";
import type { Fault, PresetInput, WaitFormat } from "./schema";
import { WAIT_TEMPLATES } from "./stated-waits";
import { literal } from "./template";

/** Only these are copied. Any other header may hold a cookie, a token or an account's id. */
const THROTTLE_HEADER = /^content-type$|retry|rate-?limit(?!.*(?:key|token$|user|account))|throttl/i;
const SECRET_FIELD =
  /("[\w-]*(?:secret|password|token|key|auth|session|signature)"\s*:\s*")(?:[^"\\]|\\.)*/gi;
/** E-mail addresses, and long words with a digit in them: keys and ids. */
const SECRET_WORD = /\b[\w.+-]{1,64}@[\w.-]+|(?<![\w+=-])(?=[\w+=-]*\d)[\w+=-]{16,}/g;

/** A preset for the exchange's host that throttles as this response did, with a wait that is always current. */
export function presetFromExchange(detail: ExchangeDetail): PresetInput {
  const { status, responseBody } = detail;
  if (!status || detail.source === "proxy" || (status < 400 && !detail.throttled))
    throw new UserError("Choose a response in which the API throttled or refused a request.");

  const headers: Record<string, string> = {};
  for (const [name, value] of headerPairs(detail.responseHeaders)) {
    if (!THROTTLE_HEADER.test(name)) continue;
    const format = waitFormatOf(name.toLowerCase(), value);
    headers[name] = format ? WAIT_TEMPLATES[format] : withoutSecrets(value, detail);
  }

  const text = responseBody && !responseBody.binary ? withoutSecrets(responseBody.text, detail) : "";
  const { origin, host } = splitUrl(detail.url);
  const seconds = Number(indexHeaders(detail.responseHeaders).get("retry-after"));
  return {
    id: idFromName(host),
    name: host,
    description: `Made from a ${status} response`,
    urls: [`${origin}/*`],
    ...(seconds > 0 && { retryAfter: seconds }),
    faults: { "rate-limit": { status, headers, ...bodyOf(text) } },
    ...(!Object.values(headers).includes("{{retryAfter}}") && recogniserOf(status, text)),
  };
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
  const masked = sent
    .reduce((rest, value) => rest.replaceAll(value, MASK), text)
    .replaceAll(SECRET_FIELD, `$1${MASK}`)
    .replaceAll(SECRET_WORD, MASK);
  return literal(masked);
}

function bodyOf(text: string): Pick<Fault, "body" | "text"> {
  try {
    return { body: JSON.parse(text) as Fault["body"] };
  } catch {
    return text === "" ? {} : { text };
  }
}

/** A status such as 403 has other uses, so the throttle is known by its own words. */
function recogniserOf(status: number, text: string): Pick<PresetInput, "recognise"> {
  if (status === 429 || status === 503) return {};
  const words = /rate.?limit(?:.exceeded)?|throttl|too.many|quota|slow.?down/i.exec(text)?.[0];
  return {
    recognise: [{ if: { status: [status], ...(words && { bodyContains: [words] }) }, as: "retryable" }],
  };
}
