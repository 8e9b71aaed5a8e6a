import type { IncomingMessage, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import type { Socket } from "node:net";

export type ClientRequest = IncomingMessage | Http2ServerRequest;
export type ClientResponse = ServerResponse | Http2ServerResponse;

export interface Destination {
  /** Without brackets. */
  hostname: string;
  port: number;
}

/** One connection from a client. Times are `performance.now()`. */
export interface Connection {
  id: number;
  socket: Socket;
  /** The earliest that the client may have connected. */
  openedAt: number;
  /** When it could first carry a request. */
  readyAt: number;
  /** A response has been sent on it. */
  used: boolean;
  /** Where its CONNECT pointed. */
  tunnel?: Destination;
  /** Of the requests in that tunnel, once the first has come. */
  origin?: string;
}

/** A request with its absolute URL worked out, on HTTP/1 or HTTP/2. */
export interface Incoming {
  request: ClientRequest;
  response: ClientResponse;
  connection: Connection;
  origin: string;
  /** With the query. */
  path: string;
  /** A WebSocket handshake, with the bytes that followed it. */
  upgradeHead?: Buffer;
}

export function isLoopback(hostname: string): boolean {
  return /^(?:(?:.+\.)?localhost\.?|(?:::ffff:)?127(?:\.\d+){3}|::ffff:7f[\da-f:]{4,7}|0\.0\.0\.0|::1?)$/i.test(
    hostname,
  );
}

export function destinationOf(url: URL): Destination {
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return { hostname: url.hostname.replace(/^\[|\]$/g, ""), port };
}
