import type { RawHeaders } from "../session/events";
import type { HarEntry } from "./schema";

/** Milliseconds from the entry's start to when its request went out, and to the head of its response. */
export interface Moments {
  sent: number;
  answered: number;
}

/**
 * A response that is placed too late makes a patient client look early, so each writer's double counting is undone.
 * `creator` is the name of the program that wrote the file.
 */
export function momentsOf({ time, timings }: HarEntry, creator: string): Moments {
  if (!timings || timings.send + timings.wait === 0)
    return { sent: 0, answered: Math.max(0, time - (timings?.receive ?? 0)) };
  const { blocked, dns, connect, ssl, send, wait } = timings;
  // The format counts `ssl` inside `connect`.
  let sent = blocked + dns + Math.max(connect, ssl);
  // mitmproxy connects before the entry starts or during `wait`, and lists that time once more.
  if (/mitmproxy/i.test(creator)) sent = 0;
  // Firefox lists `ssl` beside `connect`, and its `blocked` can span both.
  else if (/firefox/i.test(creator)) sent = Math.max(blocked, dns + connect + ssl);
  return { sent, answered: sent + send + wait };
}

/** Safari writes an empty date for a resource that it did not see being requested. */
export function isUndated(value: unknown): boolean {
  return typeof value === "object" && value !== null && Reflect.get(value, "startedDateTime") === "";
}

/** Answers from a cache never reached the API, and a service worker's own request has an entry of its own. */
export function reachedNetwork(entry: HarEntry): boolean {
  const local =
    typeof entry._fetchType === "string" && /cache|service worker|override/i.test(entry._fetchType);
  return (
    /^https?:\/\/[^/]/i.test(entry.request.url) &&
    !local &&
    !entry._fromCache &&
    !entry.response?._fetchedViaServiceWorker
  );
}

/** Without HTTP/2's pseudo-headers. Browsers join the values of a repeated header with line breaks. */
export function rawHeaders(headers: HarEntry["request"]["headers"]): RawHeaders {
  const raw: RawHeaders = [];
  for (const { name, value } of headers ?? []) {
    if (name.startsWith(":")) continue;
    for (const line of String(value ?? "").split("\n")) raw.push(name, line.trim());
  }
  return raw;
}

/** `HTTP/1.1`, `http/2.0` and `h3` as `1.1`, `2.0` and `3`. */
export function httpVersionOf({ request }: HarEntry): string {
  return /\d(?:\.\d)?/.exec(request.httpVersion ?? "")?.[0] ?? "1.1";
}

/** What stands for the request's body. Where the writer left the body out, only its size tells requests apart. */
export function requestBodyOf({ request: { postData, bodySize } }: HarEntry): string {
  if (postData?.text) return postData.text;
  if (postData?.params?.length) return JSON.stringify(postData.params);
  return bodySize && bodySize > 0 ? `${bodySize} bytes` : "";
}
