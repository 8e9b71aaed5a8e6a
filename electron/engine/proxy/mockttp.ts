/*
 * The only file that touches mockttp's internals, which is why its version is pinned. Its connection layer does TLS,
 * certificates, ALPN and HTTP/2; its rule engine is left out, because it costs several times the CPU per request.
 */
import type { Server } from "node:http";
import { isIP } from "node:net";
import { createServer as createTlsServer, type Server as TlsServer, type TLSSocket } from "node:tls";
import { createComboServer } from "mockttp/dist/server/http-combo-server";
import { generateCACertificate } from "mockttp/dist/util/certificates";
import { ListenerTlsServer, SocketMetadata } from "mockttp/dist/util/socket-extensions";
import type { CertificateAuthority } from "../ca";
import type { ClientRequest, ClientResponse, Connection } from "./connection";
import { issueIpCertificate } from "./ip-certificate";

export function generateCa(commonName: string): Promise<{ key: string; cert: string }> {
  return generateCACertificate({ subject: { commonName, organizationName: "Retryscope" } });
}

export interface DecryptorListeners {
  request: (request: ClientRequest, response: ClientResponse) => void;
  /** `certain`: the client said so. Otherwise it only hung up, as it also does on a spare connection. */
  handshakeFailed(connection: Connection, certain: boolean): void;
}

export interface Decryptor {
  /** Serves HTTP/1 inside tunnels. */
  http1: Server;
  accept(connection: Connection): Promise<void>;
  connectionOf(socket: object): Connection | undefined;
}

interface Internals {
  _httpServer: Server;
  _tlsServer: TlsServer;
}

/** mockttp copies a socket's metadata to the sockets layered on it; a function survives that copy as it is. */
interface Tagged {
  [SocketMetadata]?: { connection?: () => Connection };
  _parent?: Tagged;
}

function connectionOf(socket: Tagged): Connection | undefined {
  return (socket[SocketMetadata] ?? socket._parent?.[SocketMetadata])?.connection?.();
}

export async function createDecryptor(
  ca: CertificateAuthority,
  listeners: DecryptorListeners,
): Promise<Decryptor> {
  const handshakeFailed = (socket: object, certain: boolean): void => {
    const connection = connectionOf(socket);
    if (connection) listeners.handshakeFailed(connection, certain);
  };
  const server = await createComboServer({
    debug: false,
    https: { key: ca.keyPem, cert: ca.certPem },
    http2: true,
    socks: false,
    passthroughUnknownProtocols: false,
    keyLogStream: undefined,
    requestListener: listeners.request,
    tlsClientErrorListener: (socket) => handshakeFailed(socket, false),
    tlsPassthroughListener: (socket) => socket.destroy(),
    rawPassthroughListener: (socket) => socket.destroy(),
  });
  // mockttp's own listener prints errors that it does not know on stdout, which belongs to the user's command.
  server
    .removeAllListeners("tlsClientError")
    .on("tlsClientError", (error: NodeJS.ErrnoException, socket: object) =>
      handshakeFailed(socket, error.code !== "ECONNRESET"),
    );
  const { _httpServer: http1, _tlsServer: dispatcher } = server as unknown as Internals;
  dispatcher.on("secureConnection", (socket: TLSSocket) => {
    const connection = connectionOf(socket as Tagged);
    if (connection) connection.readyAt = performance.now();
  });

  // mockttp names only DNS hosts in its certificates, and a client sends no server name for an address.
  const ipServers = new Map<string, Promise<TlsServer>>();
  const createIpServer = async (address: string): Promise<TlsServer> =>
    createTlsServer({ ...(await issueIpCertificate(ca, address)), ALPNProtocols: ["h2", "http/1.1"] })
      .on("secureConnection", (socket) => dispatcher.emit("secureConnection", socket))
      .on("tlsClientError", (error, socket) => dispatcher.emit("tlsClientError", error, socket));

  return {
    http1,
    connectionOf,
    async accept(connection) {
      const { socket, tunnel } = connection;
      const { hostname } = tunnel!;
      Object.assign(socket, { [SocketMetadata]: { connection: () => connection } });
      if (isIP(hostname)) {
        if (!ipServers.has(hostname)) ipServers.set(hostname, createIpServer(hostname));
        Object.assign(socket, { [ListenerTlsServer]: await ipServers.get(hostname) });
      }
      if (!socket.destroyed) server.emit("connection", socket);
    },
  };
}
