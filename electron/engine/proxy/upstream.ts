import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext, type SecureContext } from "node:tls";
import type { buildConnector, Dispatcher } from "undici";
import { messageOf, UserError } from "../../core/user-error";
import { destinationOf } from "./connection";
import { dial, nextProxyFor } from "./dialler";
import { LARGEST_HEAD } from "./http-settings";

type Undici = typeof import("./undici");

export interface UpstreamRequest extends Omit<Dispatcher.DispatchOptions, "headers"> {
  origin: string;
  headers: string[];
}

/** An error from before the request was sent: refused, unknown host, bad certificate. */
export class UnreachableError extends Error {}

/** Pooled connections to the real APIs. Their certificates are always verified. */
export class Upstream {
  #undici: Undici | undefined;
  #http1: Dispatcher | undefined;
  #http2: Dispatcher | undefined;
  #trust: SecureContext | undefined;
  #closed = false;

  /** Adds private CAs to those that Node trusts. */
  trust(caFiles: string[]): void {
    const context = caFiles.length > 0 ? createSecureContext() : undefined;
    for (const file of caFiles) {
      try {
        const pem = new TextDecoder().decode(readFileSync(file));
        void new X509Certificate(pem);
        // The `ca` option would replace the built-in roots instead.
        (context!.context as { addCACert(pem: string): void }).addCACert(pem);
      } catch (error) {
        throw new UserError(`${file} is not a readable PEM certificate (${messageOf(error)})`);
      }
    }
    this.#trust = context;
  }

  dispatch(request: UpstreamRequest, allowHttp2: boolean, handler: Dispatcher.DispatchHandler): void {
    if (!this.#undici) {
      void import("./undici").then((undici) => {
        this.#undici = undici;
        if (!this.#closed) this.dispatch(request, allowHttp2, handler);
      });
      return;
    }
    const agent = allowHttp2 ? (this.#http2 ??= this.#agent(true)) : (this.#http1 ??= this.#agent(false));
    agent.dispatch(request.origin.startsWith("http:") ? viaNextProxy(request) : request, handler);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#http1?.destroy(), this.#http2?.destroy()]);
  }

  #agent(allowH2: boolean): Dispatcher {
    const { Agent, buildConnector } = this.#undici!;
    const connect: buildConnector.connector = (options, done) => {
      const destination = destinationOf(new URL(`${options.protocol}//${options.host}`));
      const secure = options.protocol === "https:";
      const fail = (error: unknown): void => done(new UnreachableError(reasonOf(error)), null);
      dial(destination, secure ? nextProxyFor("https", destination) : undefined).then((httpSocket) => {
        if (!secure) return done(null, httpSocket);
        const startTls = buildConnector({ allowH2, secureContext: this.#trust, timeout: 0 });
        startTls({ ...options, httpSocket }, (error, socket) => (error ? fail(error) : done(null, socket)));
      }, fail);
    };
    return new Agent({ connect, allowH2, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: LARGEST_HEAD });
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
