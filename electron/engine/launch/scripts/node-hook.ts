/*
 * Preloaded into every launched Node process and worker. Node's HTTP clients mostly ignore HTTPS_PROXY, but they
 * all end in `tls.connect` or `Socket.connect`, so connections to watched hosts are led to the proxy there.
 */
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import tls from "node:tls";
import { authority } from "../../../core/presets/url-patterns";
import { UNHOOK } from "../target";
import { followWatchedUrls } from "./watched-urls";

type Scheme = "http" | "https";
type Options = tls.ConnectionOptions & { allowHalfOpen?: boolean };
interface Destination {
  host: string;
  port: number;
}

/** Options that only HTTP clients pass: node:http's agents, anything with ALPN, and undici. */
const HTTP_CLIENT_OPTIONS = ["_agentKey", "ALPNProtocols", "highWaterMark"];
const PORT_NOBODY_NAMES = 1;
const REPORT_TIMEOUT_MS = 1000;
const MAX_REPORTED_HOSTS = 100;

/** Both functions take `(options)` or `(port, host, options)`, then a listener. */
function readArguments(args: unknown[]): { options: Options; listener?: () => void } {
  const [first, second] = args;
  const options = args.find((arg) => typeof arg === "object") as Options | undefined;
  const address =
    typeof first === "object"
      ? {}
      : { port: Number(first), ...(typeof second === "string" && { host: second }) };
  return {
    options: { ...address, ...options },
    listener: args.find((arg) => typeof arg === "function") as () => void,
  };
}

function destinationOf({ host, port, path }: Options): Destination | undefined {
  return path || !Number(port) ? undefined : { host: host || "localhost", port: Number(port) };
}

/** The proxy sends no reply to this, so the client's own bytes can follow at once. */
function silentConnect({ host, port }: Destination): string {
  const address = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  return `CONNECT ${address} HTTP/1.1\r\nHost: ${address}\r\nRetryscope-Silent: 1\r\n\r\n`;
}

function install(proxyUrl: URL, env: NodeJS.ProcessEnv): void {
  const proxy = { host: proxyUrl.hostname, port: Number(proxyUrl.port) };
  const caFile = env["RETRYSCOPE_CA_FILE"] ?? "";
  const watched = followWatchedUrls(
    env["RETRYSCOPE_URLS"]?.match(/\S+/g) ?? [],
    env["RETRYSCOPE_URLS_FILE"] ?? "",
  );
  const reported = new Set<string>();
  const connectTls = tls.connect;
  // oxlint-disable-next-line typescript/unbound-method -- always applied to a socket
  const connectSocket = net.Socket.prototype.connect;
  let active = true;

  function isWatched(scheme: Scheme, { host, port }: Destination, options: Options): boolean {
    // A client that reads HTTPS_PROXY is already on its way to the proxy.
    if (!active || (port === proxy.port && host === proxy.host)) return false;
    const patterns = watched();
    if (!patterns.matchesHost(scheme, host, port)) return false;
    // A glob such as `localhost:*` is not meant to take in the database.
    const anyPort = patterns.matchesHost(scheme, host, PORT_NOBODY_NAMES);
    return !anyPort || port === 443 || HTTP_CLIENT_OPTIONS.some((name) => name in options);
  }

  function dialProxy(socket: net.Socket): net.Socket {
    return Reflect.apply(connectSocket, socket, [{ ...proxy }]) as net.Socket;
  }

  /** Lets the window say which hosts the app calls that no preset watches. */
  function reportUnwatched({ host, port }: Destination): void {
    if (!active || port !== 443 || reported.has(host) || reported.size >= MAX_REPORTED_HOSTS) return;
    reported.add(host);
    const query = encodeURIComponent(authority("https", host, port));
    const headers = `Host: ${proxyUrl.host}\r\nContent-Length: 0\r\nConnection: close`;
    const socket = dialProxy(new net.Socket()).on("error", () => {});
    // The app stays alive for the reply, or a short run would end before the proxy has read this.
    socket.setTimeout(REPORT_TIMEOUT_MS, () => socket.destroy());
    socket.resume().write(`POST /.retryscope/unwatched?host=${query} HTTP/1.1\r\n${headers}\r\n\r\n`);
  }

  /** NODE_EXTRA_CA_CERTS does not reach a client that lists its own CAs. */
  function trustingProxy(options: Options): Options {
    if (!options.ca && !options.secureContext) return options;
    return { ...options, secureContext: undefined, ca: [options.ca ?? [], readFileSync(caFile)].flat() };
  }

  tls.connect = (...args: unknown[]): tls.TLSSocket => {
    const { options, listener } = readArguments(args);
    const named = options.socket
      ? { host: options.servername ?? options.host, port: options.port ?? 443 }
      : options;
    const destination = destinationOf(named);
    if (!destination || !isWatched("https", destination, options)) {
      if (destination && !options.socket) reportUnwatched(destination);
      return Reflect.apply(connectTls, tls, args) as tls.TLSSocket;
    }
    if (options.socket) return connectTls(trustingProxy(options), listener);

    const socket = dialProxy(new net.Socket({ allowHalfOpen: options.allowHalfOpen })).setNoDelay();
    // Registered before TLS starts to listen, so this goes out ahead of the handshake.
    socket.once("connect", () => socket.write(silentConnect(destination)));
    const secure = connectTls({ ...trustingProxy(options), host: destination.host, socket }, listener);
    return options.timeout ? secure.setTimeout(options.timeout) : secure;
  };

  net.Socket.prototype.connect = function (this: net.Socket, ...args: unknown[]): net.Socket {
    // `net.connect` hands over its arguments as one array.
    const { options, listener } = readArguments(Array.isArray(args[0]) ? args[0] : args);
    const destination = destinationOf(options);
    if (this instanceof tls.TLSSocket || !destination || !isWatched("http", destination, options)) {
      return Reflect.apply(connectSocket, this, args) as net.Socket;
    }
    if (listener) this.once("connect", listener);
    dialProxy(this).write(silentConnect(destination));
    return this;
  };

  syncBuiltinESMExports();
  Reflect.set(globalThis, UNHOOK, () => (active = false));
}

const proxy = process.env["RETRYSCOPE_PROXY"];
if (proxy && !(UNHOOK in globalThis)) install(new URL(proxy), process.env);
