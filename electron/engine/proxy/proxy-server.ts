import { once } from "node:events";
import { createServer, ServerResponse, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { TLSSocket } from "node:tls";
import { authority } from "../../core/presets/url-patterns";
import type { NoticeEvent } from "../../core/session/events";
import { withoutHeaders } from "../../core/session/headers";
import { splitUrl } from "../../core/url";
import { messageOf } from "../../core/user-error";
import type { CertificateAuthority } from "../ca";
import { listenOnLoopback } from "../listen";
import { AcceptQueue } from "./accept-queue";
import {
  destinationOf,
  isLoopback,
  type ClientRequest,
  type ClientResponse,
  type Connection,
  type Incoming,
} from "./connection";
import { dial, guardedPorts, nextProxyFor, splice } from "./dialler";
import { removeTimeouts } from "./http-settings";
import type { Decryptor } from "./mockttp";
import { serialiseHead } from "./responses";

export interface ProxyOwner {
  watchesHost(hostname: string, port: number): boolean;
  isOffline(): boolean;
  request(incoming: Incoming): void;
  /** A request for the proxy's own address. */
  ownRequest(request: IncomingMessage, response: ServerResponse): void;
  notice(notice: Omit<NoticeEvent, "type" | "at">): void;
}

/** Long enough for a command that makes no request to finish without paying for TLS. */
const WARM_UP_DELAY_MS = 40;

/** The loopback listener: it tunnels what is not watched, and turns the rest into requests. */
export class ProxyServer {
  port = 0;
  readonly queue = new AcceptQueue();
  readonly #ca: CertificateAuthority;
  readonly #owner: ProxyOwner;
  readonly #server: Server;
  readonly #connections = new Map<object, Connection>();
  readonly #trustingHosts = new Set<string>();
  #decryptor: Decryptor | undefined;
  #loadingDecryptor: Promise<Decryptor> | undefined;
  #warmUp: NodeJS.Timeout | undefined;

  constructor(ca: CertificateAuthority, owner: ProxyOwner) {
    this.#ca = ca;
    this.#owner = owner;
    this.#server = createServer({ requireHostHeader: false }, (request, response) =>
      this.#request(request, response),
    )
      .on("connection", (socket) => this.#accept(socket))
      .on("checkContinue", (request, response) => this.#request(request, response))
      .on("checkExpectation", (request, response) => this.#request(request, response))
      .on("connect", (request, socket, head) => void this.#connect(request, socket as Socket, head));
    this.#configure(this.#server);
  }

  async listen(port: number): Promise<void> {
    await listenOnLoopback(this.#server, port);
    this.port = (this.#server.address() as AddressInfo).port;
    guardedPorts.add(this.port);
    this.#warmUp = setTimeout(() => void this.#loadDecryptor(), WARM_UP_DELAY_MS).unref();
  }

  /** Ends tunnels to hosts that are watched by now, so that their clients connect again and are seen. */
  dropStaleTunnels(): void {
    for (const { socket, tunnel } of this.#connections.values()) {
      const decrypted = this.#decryptor?.connectionOf(socket) !== undefined;
      if (
        tunnel &&
        !decrypted &&
        socket.readableFlowing &&
        this.#owner.watchesHost(tunnel.hostname, tunnel.port)
      )
        socket.destroy();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#warmUp);
    guardedPorts.delete(this.port);
    const closed = once(this.#server.close(), "close");
    for (const { socket } of this.#connections.values()) socket.destroy();
    await closed;
  }

  #configure(server: Server): void {
    removeTimeouts(server);
    server.on("upgrade", (request, socket, head) => this.#upgrade(server, request, socket as Socket, head));
    server.on("clientError", (error, socket) => this.#malformed(error, socket));
  }

  #loadDecryptor(): Promise<Decryptor> {
    return (this.#loadingDecryptor ??= import("./mockttp").then(async ({ createDecryptor }) => {
      this.#decryptor = await createDecryptor(this.#ca, {
        request: (request, response) => this.#request(request, response),
        handshakeFailed: ({ tunnel }, certain) => {
          const host = authority("https", tunnel!.hostname, tunnel!.port);
          if (certain || !this.#trustingHosts.has(host))
            this.#owner.notice({ kind: "certificate-rejected", host });
        },
      });
      this.#configure(this.#decryptor.http1);
      return this.#decryptor;
    }));
  }

  #accept(socket: Socket): void {
    if (this.#connections.has(socket)) return;
    const now = performance.now();
    this.#connections.set(socket, {
      id: this.queue.accepted,
      socket,
      openedAt: this.queue.accept(now),
      readyAt: now,
      used: false,
    });
    socket.on("error", () => socket.destroy()).on("close", () => this.#connections.delete(socket));
  }

  #connectionOf(socket: object): Connection | undefined {
    return this.#decryptor?.connectionOf(socket) ?? this.#connections.get(socket);
  }

  async #connect(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const connection = this.#connections.get(socket);
    const reply = (status: string, text = ""): void => {
      if (request.headers["retryscope-silent"] === undefined)
        socket.write(`HTTP/1.1 ${status}\r\n\r\n${text}`);
      if (text) socket.destroySoon();
    };
    if (!connection || !URL.canParse(`https://${request.url}`))
      return reply("400 Bad Request", "CONNECT needs host:port\n");
    const tunnel = destinationOf(new URL(`https://${request.url}`));
    const host = authority("https", tunnel.hostname, tunnel.port);
    connection.tunnel = tunnel;
    if (head.length > 0) socket.unshift(head);
    try {
      if (this.#owner.watchesHost(tunnel.hostname, tunnel.port)) {
        const decryptor = this.#decryptor ?? (await this.#loadDecryptor());
        reply("200 Connection established");
        connection.readyAt = performance.now();
        return await decryptor.accept(connection);
      }
      this.#owner.notice({ kind: "unwatched", host });
      if (this.#owner.isOffline() && !isLoopback(tunnel.hostname)) {
        return reply("502 Bad Gateway", `Retryscope is offline, and no preset watches ${host}\n`);
      }
      const upstream = await dial(tunnel, nextProxyFor("https", tunnel));
      reply("200 Connection established");
      splice(socket, upstream);
    } catch (error) {
      this.#owner.notice({ kind: "unreachable", host, detail: messageOf(error) });
      reply("502 Bad Gateway", `Retryscope could not reach ${host}: ${messageOf(error)}\n`);
    }
  }

  #request(request: ClientRequest, response: ClientResponse, upgradeHead?: Buffer): void {
    const connection = this.#connectionOf(request.socket);
    if (!connection) return void request.socket.destroy();
    const target = request.url ?? "/";
    const { tunnel } = connection;
    if (tunnel) {
      if (connection.origin === undefined) {
        const scheme = (request.socket as TLSSocket).encrypted ? "https" : "http";
        const host = authority(scheme, tunnel.hostname, tunnel.port);
        connection.origin = `${scheme}://${host}`;
        this.#trustingHosts.add(host);
      }
      const path = /^[/*]/.test(target) ? target : pathOf(target);
      return this.#owner.request({
        request,
        response,
        connection,
        origin: connection.origin,
        path,
        upgradeHead,
      });
    }
    const url = /^https?:\/\//i.test(target) && URL.canParse(target) ? new URL(target) : undefined;
    const destination = url && destinationOf(url);
    if (!destination || (destination.port === this.port && isLoopback(destination.hostname))) {
      return this.#owner.ownRequest(request as IncomingMessage, response as ServerResponse);
    }
    this.#owner.request({
      request,
      response,
      connection,
      origin: url.origin,
      path: pathOf(target),
      upgradeHead,
    });
  }

  #upgrade(server: Server, request: IncomingMessage, socket: Socket, head: Buffer): void {
    if (request.headers.upgrade?.toLowerCase().startsWith("h2c")) {
      // A server may decline this upgrade. Node has stopped parsing by now, so the request is fed to it again.
      const headers = withoutHeaders(request.rawHeaders, (name) =>
        /^(?:upgrade|connection|http2-settings)$/.test(name),
      );
      const line = `${request.method} ${request.url} HTTP/${request.httpVersion}`;
      socket.unshift(Buffer.concat([serialiseHead(line, headers), head]));
      server.emit("connection", socket);
      return;
    }
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.assignSocket(socket.on("error", () => socket.destroy()));
    response.on("finish", () => socket.destroySoon());
    this.#request(request, response, head);
  }

  #malformed(error: NodeJS.ErrnoException, socket: Duplex): void {
    if (error.code?.startsWith("HPE_")) {
      const host = this.#connectionOf(socket)?.tunnel?.hostname ?? `127.0.0.1:${this.port}`;
      this.#owner.notice({ kind: "malformed-request", host, detail: error.message });
      if (socket.writable) socket.write("HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\n");
    }
    socket.destroy();
  }
}

function pathOf(absoluteUrl: string): string {
  const { path, query } = splitUrl(absoluteUrl);
  return path + query;
}
