import type { Socket } from "node:net";
import type { Duplex, Readable } from "node:stream";
import type { RawHeaders } from "../../core/session/events";
import { findHeader, withoutHeaders } from "../../core/session/headers";
import type { Incoming } from "./connection";
import { splice } from "./dialler";
import {
  bodyOf,
  breakOff,
  endWithOthers,
  groupByName,
  sendText,
  serialiseHead,
  writeHead,
} from "./responses";
import { UnreachableError, type ResponseHandler, type Upstream } from "./upstream";

/** Told of a forwarded response as it passes. Exactly one `end` or `failed` comes last. */
export interface ForwardObserver {
  /** Just before the head is written. Returns the headers to send. */
  head(status: number, headers: RawHeaders): RawHeaders;
  data(chunk: Buffer): void;
  end(error?: string): void;
  /** No response came. The client got a 502 of ours, which has a `reason`, or with status 0 nothing. */
  failed(status: number, headers: RawHeaders, error: string, reason?: string): void;
}

const CONNECTION_HEADERS = new Set([
  "connection",
  "keep-alive",
  "proxy-connection",
  "proxy-authorization",
  "transfer-encoding",
  "upgrade",
  "expect",
  "http2-settings",
]);
const isForOneHop = (name: string): boolean => CONNECTION_HEADERS.has(name) || name.startsWith(":");

export function upstreamHeaders({ request }: Incoming): RawHeaders {
  const headers = withoutHeaders(request.rawHeaders, isForOneHop);
  const host = request.httpVersionMajor === 2 ? findHeader(request.rawHeaders, ":authority") : undefined;
  return host && findHeader(headers, "host") === undefined ? ["host", host, ...headers] : headers;
}

export function forward(
  upstream: Upstream,
  incoming: Incoming,
  body: Buffer | Readable | null,
  observer?: ForwardObserver,
): void {
  const { request, origin, path, upgradeHead } = incoming;
  const method = request.method ?? "GET";
  upstream.dispatch(
    {
      origin,
      path,
      method,
      headers: upstreamHeaders(incoming),
      body,
      upgrade: upgradeHead && request.headers.upgrade,
    },
    request.httpVersionMajor === 2,
    new Relay(incoming, observer),
  );
}

export function decodeHeaders(raw: (Buffer | string)[] | null): RawHeaders {
  return (raw ?? []).map((part) => (typeof part === "string" ? part : part.toString("latin1")));
}

/** Streams one response to the client. */
class Relay implements ResponseHandler {
  readonly #incoming: Incoming;
  readonly #observer: ForwardObserver | undefined;
  #abort: (() => void) | undefined;
  #resume: (() => void) | undefined;
  #stage: "waiting" | "head" | "body" | "done" = "waiting";

  constructor(incoming: Incoming, observer: ForwardObserver | undefined) {
    this.#incoming = incoming;
    this.#observer = observer;
    incoming.response.on("close", () => this.#clientLeft());
  }

  onConnect(abort: () => void): void {
    if (this.#stage === "done") abort();
    this.#abort = abort;
  }

  onHeaders(status: number, raw: (Buffer | string)[], resume: () => void, statusText: string): boolean {
    if (status < 200 || this.#stage === "done") return true;
    const { response } = this.#incoming;
    const received = withoutHeaders(decodeHeaders(raw), isForOneHop);
    this.#resume = resume;
    this.#stage = "head";
    writeHead(response, status, this.#observer?.head(status, received) ?? received, statusText);
    // The head usually leaves with the first chunk. When that is slow to come, it must not wait.
    process.nextTick(() => this.#stage === "head" && bodyOf(response).flushHeaders());
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (this.#stage === "done") return true;
    const body = bodyOf(this.#incoming.response);
    this.#stage = "body";
    this.#observer?.data(chunk);
    if (body.write(chunk)) return true;
    body.once("drain", this.#resume!);
    return false;
  }

  onComplete(rawTrailers: (Buffer | string)[] | null): void {
    if (this.#stage === "done") return;
    const body = bodyOf(this.#incoming.response);
    this.#stage = "done";
    if (rawTrailers?.length) body.addTrailers(groupByName(decodeHeaders(rawTrailers)));
    this.#observer?.end();
    endWithOthers(this.#incoming.response);
  }

  onUpgrade(status: number, raw: (Buffer | string)[] | null, server: Duplex): void {
    const { request, upgradeHead } = this.#incoming;
    const headers = decodeHeaders(raw);
    this.#stage = "done";
    this.#observer?.head(status, headers);
    this.#observer?.end();
    request.socket.write(serialiseHead(`HTTP/1.1 ${status} Switching Protocols`, headers));
    server.write(upgradeHead);
    splice(request.socket, server as Socket);
  }

  onError(error: NodeJS.ErrnoException): void {
    const stage = this.#stage;
    if (stage === "done") return;
    this.#stage = "done";
    const { response, origin } = this.#incoming;
    const brokeOff =
      !(error instanceof UnreachableError) &&
      /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_INFO|ERR_HTTP2)/.test(error.code ?? "");
    if (stage === "waiting" && !brokeOff) {
      const message = `Retryscope could not reach ${origin}: ${error.message}`;
      const headers = sendText(response, 502, message);
      return this.#observer?.failed(502, headers, message, error.message);
    }
    this.#report(stage, `The server broke off: ${error.message}`);
    // What was already relayed leaves first.
    setImmediate(() => breakOff(this.#incoming, error.code === "ECONNRESET"));
  }

  #clientLeft(): void {
    const stage = this.#stage;
    if (stage === "done") return;
    this.#stage = "done";
    this.#abort?.();
    this.#report(stage, CLIENT_LEFT);
  }

  #report(stage: string, error: string): void {
    if (stage === "waiting") this.#observer?.failed(0, [], error);
    else this.#observer?.end(error);
  }
}

export const CLIENT_LEFT = "The client closed the connection";
