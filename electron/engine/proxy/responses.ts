import type { ServerResponse } from "node:http";
import { constants, type Http2ServerResponse } from "node:http2";
import type { Answer } from "../../core/presets/answer";
import type { RawHeaders } from "../../core/session/events";
import { addMissingHeaders } from "../../core/session/headers";
import type { ClientResponse, Incoming } from "./connection";

const isHttp2 = (response: ClientResponse): response is Http2ServerResponse => "stream" in response;

export function writeHead(
  response: ClientResponse,
  status: number,
  headers: RawHeaders,
  statusText?: string,
): void {
  response.sendDate = false;
  if (isHttp2(response)) response.writeHead(status, groupByName(headers));
  else response.writeHead(status, statusText || undefined, headers);
}

/** The two response classes have the same `write` and `end`, but their overloads do not unite. */
export const bodyOf = (response: ClientResponse): ServerResponse => response as ServerResponse;

/** Ends it in this turn of the loop, but with all the others: that wakes a client once, which costs far less than once each. */
export function endWithOthers(response: ClientResponse, body?: string | Buffer): void {
  if (body === undefined) bodyOf(response).cork();
  setImmediate(() => bodyOf(response).end(body));
}

export function groupByName(headers: RawHeaders): Record<string, string | string[]> {
  const grouped: Record<string, string | string[]> = Object.create(null) as Record<string, string>;
  for (let i = 0; i < headers.length; i += 2) {
    const name = headers[i]!.toLowerCase();
    const earlier = grouped[name];
    const value = headers[i + 1]!;
    if (earlier === undefined) grouped[name] = value;
    else grouped[name] = name === "set-cookie" ? [earlier, value].flat() : `${String(earlier)}, ${value}`;
  }
  return grouped;
}

export function serialiseHead(firstLine: string, headers: RawHeaders): Buffer {
  const lines = headers.map((part, i) => (i % 2 === 0 ? `${part}: ` : `${part}\r\n`));
  return Buffer.from(`${firstLine}\r\n${lines.join("")}\r\n`, "latin1");
}

/** Retryscope's own word, marked so that nobody takes it for the API's. */
export function sendText(response: ClientResponse, status: number, text: string): RawHeaders {
  const body = `${text}\n`;
  const length = String(Buffer.byteLength(body));
  const headers = [
    "content-type",
    "text/plain; charset=utf-8",
    "content-length",
    length,
    "server",
    "Retryscope",
  ];
  writeHead(response, status, headers);
  bodyOf(response).end(body);
  return headers;
}

/** Ends an exchange as a failing server would: on HTTP/1, with a TCP reset or a plain close. */
export function breakOff({ request, response, connection }: Incoming, reset: boolean): void {
  if (isHttp2(response)) response.stream.close(constants.NGHTTP2_INTERNAL_ERROR);
  else if (reset && !connection.socket.destroyed) connection.socket.resetAndDestroy();
  else request.socket.destroySoon();
}

let dateHeader = { second: 0, text: "" };

/** Adds the framing and date headers to the answer, sends it, and returns the size of its body. */
export function sendAnswer(
  { response, connection }: Incoming,
  answer: Answer,
  body: string | Buffer,
  wallClock: number,
): number {
  const { status, headers } = answer;
  const second = Math.floor(wallClock / 1000);
  if (dateHeader.second !== second) dateHeader = { second, text: new Date(wallClock).toUTCString() };
  const allowsBody = status !== 204 && status !== 304;
  const size = allowsBody ? Buffer.byteLength(body) : 0;
  addMissingHeaders(headers, ["date", dateHeader.text]);
  if (allowsBody && answer.body.length <= 1) headers.push("content-length", String(size));
  connection.used = true;
  writeHead(response, status, headers);
  endWithOthers(response, allowsBody ? body : undefined);
  return size;
}
