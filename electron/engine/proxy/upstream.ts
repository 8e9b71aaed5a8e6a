import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { isIP, type Socket } from "node:net";
import type { Duplex, Readable } from "node:stream";
import { connect, createSecureContext, type SecureContext, type TLSSocket } from "node:tls";
import type { buildConnector, Dispatcher } from "undici";
import type { RawHeaders } from "../../core/session/events";
import { messageOf, UserError } from "../../core/user-error";
import { destinationOf } from "./connection";
import { dial, nextProxyFor } from "./dialler";
import { LARGEST_HEAD } from "./http-settings";
import { Http2Upstream } from "./http2-upstream";

export interface UpstreamRequest {
  origin: string;
  path: string;
  method: string;
  headers: RawHeaders;
  body: Buffer | string | Readable | null;
  upgrade?: string;
}

/** undici's raw callbacks; its newer ones lose header order and case. `false` asks for a pause until `resume`. */
export interface ResponseHandler {
  onConnect(abort: () => void): void;
  onHeaders(status: number, headers: (Buffer | string)[], resume: () => void, statusText: string): boolean;
  onData(chunk: Buffer): boolean;
  onComplete(trailers: (Buffer | string)[] | null): void;
  onUpgrade?(status: number, headers: (Buffer | string)[] | null, socket: Duplex): void;
  onError(error: Error): void;
}

/** An error from before the request was sent: refused, unknown host, bad certificate. */
export class UnreachableError extends Error {}

/** Pooled connections to the real APIs. Their certificates are always verified. */
export class Upstream {
  readonly #http2 = new Http2Upstream(
    (origin) => this.#connect(origin, ["h2", "http/1.1"]) as Promise<TLSSocket>,
  );
  #http1: Dispatcher | undefined;
  #trust: SecureContext | undefined;
  #closed = false;

  /** Adds private CAs to those that Node trusts. */
  trust(caFiles: string[]): void {
    const context = caFiles.length > 0 ? createSecureContext() : undefined;
    for (const file of caFiles) {
      try {
        const pem = new TextDecoder().decode(readFileSync(file));
        // Throws on what is no certificate, which `addCACert` would take in silence.
        new X509Certificate(pem).toString();
        // The `ca` option would replace the built-in roots instead.
        (context!.context as { addCACert(pem: string): void }).addCACert(pem);
      } catch (error) {
        throw new UserError(`${file} is not a readable PEM certificate (${messageOf(error)})`);
      }
    }
    this.#trust = context;
  }

  dispatch(request: UpstreamRequest, preferHttp2: boolean, handler: ResponseHandler): void {
    const secure = request.origin.startsWith("https:");
    if (preferHttp2 && secure)
      this.#http2.dispatch(request, handler, () => this.dispatch(request, false, handler));
    else if (this.#http1) this.#http1.dispatch(secure ? request : viaNextProxy(request), handler);
    else {
      // Loaded with the first forwarded request: an offline run never needs it.
      void import("undici").then(({ Agent }) => {
        if (this.#closed) return;
        const connector: buildConnector.connector = ({ protocol, host }, done) =>
          void this.#connect(`${protocol}//${host}`, ["http/1.1"]).then(
            (socket) => done(null, socket),
            (error: Error) => done(error, null),
          );
        this.#http1 ??= new Agent({
          connect: connector,
          headersTimeout: 0,
          bodyTimeout: 0,
          maxHeaderSize: LARGEST_HEAD,
        });
        this.dispatch(request, false, handler);
      });
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#http2.close();
    await this.#http1?.destroy();
  }

  async #connect(origin: string, ALPNProtocols: string[]): Promise<Socket> {
    const destination = destinationOf(new URL(origin));
    const host = destination.hostname;
    try {
      if (origin.startsWith("http:")) return await dial(destination);
      const socket = await dial(destination, nextProxyFor("https", destination));
      const servername = isIP(host) ? undefined : host;
      // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED in the app's shell does not apply to us.
      const secure = connect({
        socket,
        host,
        servername,
        ALPNProtocols,
        secureContext: this.#trust,
        rejectUnauthorized: true,
      });
      await once(secure, "secureConnect");
      return secure;
    } catch (error) {
      throw new UnreachableError(reasonOf(error));
    }
  }
}

/** Trying several addresses of one host fails with an error that has no message of its own. */
function reasonOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

/** Company proxies refuse CONNECT to port 80, so plain HTTP is handed to them as a request. */
function viaNextProxy(request: UpstreamRequest): UpstreamRequest {
  const next = nextProxyFor("http", destinationOf(new URL(request.origin)));
  if (!next) return request;
  const headers = next.authorization
    ? [...request.headers, "proxy-authorization", next.authorization]
    : request.headers;
  return { ...request, origin: next.url.origin, path: request.origin + request.path, headers };
}
