import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { connect, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { getProxyForUrl } from "proxy-from-env";
import { authority } from "../../core/presets/url-patterns";
import { destinationOf, isLoopback, type Destination } from "./connection";

/** Ports of this process that no proxied request may reach: each proxy's own, and the control API's. */
export const guardedPorts = new Set<number>();

export interface NextProxy {
  url: URL;
  authorization?: string;
}

/** The proxy that this process's own environment names for a destination, such as a company's. */
export function nextProxyFor(
  scheme: "http" | "https",
  { hostname, port }: Destination,
): NextProxy | undefined {
  const address = isLoopback(hostname)
    ? ""
    : getProxyForUrl(`${scheme}://${authority(scheme, hostname, port)}`);
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const next = destinationOf(url);
  // A shell in which `retryscope env` was applied names this very proxy.
  if (isLoopback(next.hostname) && guardedPorts.has(next.port)) return undefined;
  const user = unescape(`${url.username}:${url.password}`);
  return { url, authorization: url.username ? `Basic ${Buffer.from(user).toString("base64")}` : undefined };
}

/** Opens a TCP connection, through the next proxy if there is one. */
export async function dial(destination: Destination, through?: NextProxy): Promise<Socket> {
  if (through) return dialThrough(destination, through);
  const socket = connect({
    host: /\.localhost\.?$/i.test(destination.hostname) ? "localhost" : destination.hostname,
    port: destination.port,
    noDelay: true,
    keepAlive: true,
  });
  await once(socket, "connect");
  // Checked on the connected socket, because any name can resolve to loopback.
  if (isLoopback(socket.remoteAddress ?? "") && guardedPorts.has(destination.port)) {
    socket.destroy();
    throw new Error("that is Retryscope's own address, which cannot be reached through the proxy");
  }
  return socket;
}

async function dialThrough(
  { hostname, port }: Destination,
  { url, authorization }: NextProxy,
): Promise<Socket> {
  const target = `${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`;
  const request = (url.protocol === "https:" ? https : http).request(url.origin, {
    method: "CONNECT",
    path: target,
    agent: false,
    headers: { host: target, ...(authorization && { "proxy-authorization": authorization }) },
  });
  const [response, socket, head] = (await once(request.end(), "connect")) as [
    http.IncomingMessage,
    Socket,
    Buffer,
  ];
  if (response.statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy at ${url.host} answered ${response.statusCode}`);
  }
  if (head.length > 0) socket.unshift(head);
  return socket;
}

/** Joins two sockets. Either may finish sending before the other; a failure of one ends both. */
export function splice(client: Socket, server: Socket): void {
  for (const [from, to] of [
    [client, server],
    [server, client],
  ] as const) {
    from.allowHalfOpen = true;
    from.on("error", () => to.destroy());
    from.on("close", () => to.destroySoon());
    if (from.destroyed) to.destroy();
    from.pipe(to);
  }
}
