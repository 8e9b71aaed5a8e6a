import { connect, constants, type ClientHttp2Session, type IncomingHttpHeaders } from "node:http2";
import { Readable } from "node:stream";
import type { TLSSocket } from "node:tls";
import { groupByName } from "./responses";
import type { ResponseHandler, UpstreamRequest } from "./upstream";

const IDLE_MS = 30_000;

/** One HTTP/2 session per origin. undici's own HTTP/2 client drops the end of a paused body when trailers follow it. */
export class Http2Upstream {
  readonly #connect: (origin: string) => Promise<TLSSocket>;
  /** `undefined`: the origin speaks only HTTP/1. */
  readonly #sessions = new Map<string, Promise<ClientHttp2Session | undefined>>();

  constructor(connectTls: (origin: string) => Promise<TLSSocket>) {
    this.#connect = connectTls;
  }

  dispatch(request: UpstreamRequest, handler: ResponseHandler, useHttp1: () => void): void {
    const { origin } = request;
    if (!this.#sessions.has(origin)) this.#sessions.set(origin, this.#open(origin));
    this.#sessions
      .get(origin)!
      .then((session) => (session ? send(session, request, handler) : useHttp1()))
      .catch((error: Error) => handler.onError(error));
  }

  close(): void {
    for (const opening of this.#sessions.values())
      opening.then(
        (session) => session?.destroy(),
        () => {},
      );
  }

  async #open(origin: string): Promise<ClientHttp2Session | undefined> {
    const socket = await this.#connect(origin).catch((error: unknown) => {
      this.#sessions.delete(origin);
      throw error;
    });
    if (socket.alpnProtocol !== "h2") return void socket.destroy();
    const opened = this.#sessions.get(origin);
    const forget = (): void => {
      if (this.#sessions.get(origin) === opened) this.#sessions.delete(origin);
    };
    const session = connect(origin, { createConnection: () => socket, settings: { enablePush: false } });
    // Closing lets the streams that are still open finish, however slow they are.
    session.setTimeout(IDLE_MS, () => {
      forget();
      session.close();
    });
    return session.on("goaway", forget).on("error", forget).on("close", forget);
  }
}

function send(
  session: ClientHttp2Session,
  { method, path, headers, body }: UpstreamRequest,
  handler: ResponseHandler,
): void {
  const { host, ...rest } = groupByName(headers);
  const stream = session.request(
    { ":method": method, ":path": path, ":authority": host as string, ...rest },
    { endStream: body === null },
  );
  let trailers: string[] = [];
  let failure: Error | undefined;
  stream.on("response", (head) => {
    try {
      handler.onHeaders(head[":status"]!, flatten(head), () => stream.resume(), "");
    } catch (error) {
      return void stream.destroy(error as Error);
    }
    // Only now: Node announces the head a tick late, and would hand a listener the first data before it.
    stream.on("data", (chunk: Buffer) => handler.onData(chunk) || stream.pause());
    // A stream that was cut also ends; its reset code tells.
    stream.on("end", () => !stream.rstCode && handler.onComplete(trailers));
  });
  stream.on("trailers", (received) => (trailers = flatten(received)));
  stream.on("error", (error) => (failure = error));
  stream.on("close", () =>
    handler.onError(failure ?? Object.assign(new Error("the stream was closed"), { code: "ERR_HTTP2" })),
  );
  if (body instanceof Readable) body.pipe(stream);
  else if (body !== null) stream.end(body);
  handler.onConnect(() => stream.close(constants.NGHTTP2_CANCEL));
}

function flatten(headers: IncomingHttpHeaders): string[] {
  return Object.entries(headers).flatMap(([name, value = []]) =>
    name.startsWith(":") ? [] : [value].flat().flatMap((one) => [name, one]),
  );
}
