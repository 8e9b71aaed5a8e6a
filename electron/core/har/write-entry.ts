import type { Content, Entry, Header } from "har-format";
import type { Finding } from "../judge/types";
import type { Body, RawHeaders, RequestEvent, ResponseEvent, SessionEvent } from "../session/events";
import { findHeader, headerPairs } from "../session/headers";
import { splitUrl } from "../url";

/** An event and its place in the session. Events that tie on `at` must replay in their first order. */
export type PlacedEvent<Event = SessionEvent> = Event & { order: number };

/** The events of one exchange. */
export interface ExchangeEvents {
  request: PlacedEvent<RequestEvent>;
  later: PlacedEvent[];
}

export interface EntryContext {
  startedAt: number;
  findings: Finding[] | undefined;
  requestBody?: Body;
  responseBody?: Body;
  pageref?: string;
}

function headerList(raw: RawHeaders): Header[] {
  return headerPairs(raw).map(([name, value]) => ({ name, value }));
}

function content(body: Body | undefined, size: number, mimeType: string): Content {
  if (!body) return { size, mimeType, comment: size > 0 ? "Body not exported" : undefined };
  const encoding = body.binary && "base64";
  return { size, mimeType, text: body.text, encoding, comment: body.truncated && "Truncated" };
}

const NOT_IN_URI = /[^\w.~:/?@!$&'()*+,;=%-]|%(?![\da-f]{2})/giu;

/** HAR wants a URI, and clients send `{`, `|` and brackets as they are. */
function asUri(url: string): string {
  const { origin } = splitUrl(url);
  return origin + url.slice(origin.length).toWellFormed().replace(NOT_IN_URI, encodeURIComponent);
}

const lengthOf = (from: number, to: number): number => Math.max(0, Math.round((to - from) * 1000) / 1000);

/**
 * One HAR 1.2 entry. `_retryscope.events` holds what HAR has no field for, such as the hashes that stand in for
 * credentials and bodies, so that the file is judged as its session was.
 */
export function writeEntry({ request, later }: ExchangeEvents, context: EntryContext): Entry {
  const response = later.find((event): event is PlacedEvent<ResponseEvent> => event.type === "response");
  const end = later.find((event) => event.type === "end");
  const upload = later.find((event) => event.type === "upload");
  const responseHeaders = response?.headers ?? [];
  const size = end?.size ?? response?.size ?? 0;
  const throttleBody = end?.body ?? response?.body;
  const responseBody =
    context.responseBody ?? (throttleBody === undefined ? undefined : { text: throttleBody });
  const wait = lengthOf(request.at, response?.at ?? request.at);
  const receive = response && end ? lengthOf(response.at, end.at) : 0;
  const httpVersion = `HTTP/${request.httpVersion}`;
  const url = asUri(request.url);
  const { query } = splitUrl(url);
  const events = [
    { ...request, headers: undefined, url: url === request.url ? undefined : request.url },
    ...later.map((event) => ({ ...event, headers: undefined, body: undefined })),
  ];
  return {
    pageref: context.pageref,
    startedDateTime: new Date(context.startedAt + request.at).toISOString(),
    time: wait + receive,
    request: {
      method: request.method,
      url,
      httpVersion,
      cookies: [],
      headers: headerList(request.headers),
      queryString: query ? Array.from(new URLSearchParams(query), ([name, value]) => ({ name, value })) : [],
      postData: context.requestBody && {
        mimeType: findHeader(request.headers, "content-type") ?? "",
        text: context.requestBody.text,
        comment: context.requestBody.binary ? "Base64" : context.requestBody.truncated && "Truncated",
      },
      headersSize: -1,
      bodySize: upload?.bodySize ?? request.bodySize ?? 0,
    },
    response: {
      status: response?.status ?? 0,
      statusText: "",
      httpVersion,
      cookies: [],
      headers: headerList(responseHeaders),
      content: content(responseBody, size, findHeader(responseHeaders, "content-type") ?? ""),
      redirectURL: findHeader(responseHeaders, "location") ?? "",
      headersSize: -1,
      bodySize: size,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    _retryscope: { source: response?.source, findings: context.findings, events },
  };
}
