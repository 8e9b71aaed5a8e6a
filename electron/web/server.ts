import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { CONTENT_SECURITY_POLICY } from "../core/content-security-policy";
import { messageOf, UserError } from "../core/user-error";
import { listenOnLoopback } from "../engine/listen";
import { guardedPorts } from "../engine/proxy/dialler";

export interface RouteContext {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
}

/** By `METHOD /path`; a path that ends in `/*` takes any last segment. What a route returns is sent as JSON. */
export type Routes = Record<string, (context: RouteContext) => unknown>;

export interface ControlServer {
  url: string;
  token: string;
  close(): Promise<void>;
}

const LARGEST_JSON_BYTES = 1024 * 1024;
/** Any port, so that a forwarded one (SSH, a container) works; never another name, which DNS could point here. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_JSON_BYTES) throw new UserError("The request body is larger than 1 MB.");
    chunks.push(chunk);
  }
  try {
    return size === 0 ? undefined : JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new UserError(`The request body is not JSON: ${messageOf(error)}`);
  }
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** Serves routes behind a per-run token, and the page's own files without one. */
export async function serve(options: {
  routes: Routes;
  pageFolder?: string;
  port?: number;
}): Promise<ControlServer> {
  const { routes, pageFolder, port = 0 } = options;
  const token = randomBytes(24).toString("hex");
  const expected = Buffer.from(`bearer ${token}`);
  const servePage = pageFolder === undefined ? undefined : sirv(pageFolder);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = "", origin, authorization = "" } = request.headers;
    const refuse = (status: number, error: string): void => sendJson(response, status, { error });
    response.setHeader("content-security-policy", CONTENT_SECURITY_POLICY);
    response.setHeader("x-content-type-options", "nosniff").setHeader("cache-control", "no-store");
    if (!LOOPBACK_HOST.test(host)) return refuse(403, "This API answers only to a loopback host name.");
    if (origin !== undefined && origin !== `http://${host}`)
      return refuse(403, "This API does not answer other origins.");
    const url = new URL(request.url ?? "/", "http://localhost");
    if (servePage && !url.pathname.startsWith("/api/")) return servePage(request, response);

    const given = Buffer.from(authorization.toLowerCase());
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      response.setHeader("www-authenticate", "Bearer");
      return refuse(401, "Send the token that Retryscope printed: Authorization: Bearer TOKEN");
    }
    const name = `${request.method} ${url.pathname}`;
    const route = routes[name] ?? routes[name.replace(/[^/]*$/, "*")];
    if (!route) return refuse(404, `There is no ${name}.`);
    const result = await route({ request, response, url });
    if (result !== undefined) sendJson(response, 200, result);
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      request.resume();
      sendJson(response, error instanceof UserError ? 400 : 500, { error: messageOf(error) });
    });
  });
  await listenOnLoopback(server, port);
  const boundPort = (server.address() as AddressInfo).port;
  guardedPorts.add(boundPort);
  return {
    url: `http://127.0.0.1:${boundPort}`,
    token,
    async close() {
      guardedPorts.delete(boundPort);
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
