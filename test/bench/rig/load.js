import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connectHttp2, connectTls } from "./connect.js";
import { frameMessages } from "./framing.js";

const CONNECTIONS = 16;
const HEADERS = {
  accept: "application/json",
  authorization: "Bearer sk-benchmark",
  "user-agent": "retryscope-bench",
};
const HEADER_LINES = Object.entries(HEADERS)
  .map(([name, value]) => `${name}: ${value}\r\n`)
  .join("");

let serial = 0;

/**
 * Sends requests back to back, each to a new URL, until `requests` are sent, `seconds` have passed or `signal`
 * aborts. A status outside `expect` rejects. Resolves to `{ requests, seconds, latencies }`, the last in ms.
 */
export async function load(route, options) {
  const { requests = Infinity, seconds = Infinity, signal, expect = [200], path = "/items/0/" } = options;
  const { connections = CONNECTIONS, client = keptAlive, body, pauseMs } = options;
  const senders = await Promise.all(Array.from({ length: connections }, () => client(route, body)));
  const latencies = [];
  const started = performance.now();
  let sent = 0;
  const drive = async ({ send }) => {
    while (sent++ < requests && !signal?.aborted) {
      const before = performance.now();
      if (before - started > seconds * 1000) return;
      const status = await send(`${path}${serial++}`);
      if (!expect.includes(status)) throw new Error(`Expected ${expect.join(" or ")} and got ${status}`);
      latencies.push(performance.now() - before);
      if (pauseMs) await sleep(pauseMs);
    }
  };
  try {
    await Promise.all(senders.map(drive));
  } finally {
    for (const { close } of senders) close();
  }
  return { requests: latencies.length, seconds: (performance.now() - started) / 1000, latencies };
}

async function keptAlive(route, body) {
  const socket = await connectTls(route);
  const framing = body ? `content-type: application/json\r\ncontent-length: ${body.length}\r\n` : "";
  const tail = ` HTTP/1.1\r\nhost: ${new URL(route.origin).host}\r\n${HEADER_LINES}${framing}\r\n`;
  let pending;
  socket.on(
    "data",
    frameMessages((head) => pending.resolve(Number(head.slice(9, 12)))),
  );
  socket.on("error", (error) => pending?.reject(error));
  socket.on("close", () => pending?.reject(new Error("The proxy closed a kept-alive connection")));
  return {
    send: (path) =>
      new Promise((resolve, reject) => {
        pending = { resolve, reject };
        socket.write(`${body ? "POST" : "GET"} ${path}${tail}`);
        if (body) socket.write(body);
      }),
    close: () => socket.destroy(),
  };
}

/** A `client` that pays for a tunnel and a full handshake on every request. */
export function newConnections(route) {
  const send = async (path) => {
    const connection = await keptAlive(route);
    return connection.send(path).finally(connection.close);
  };
  return { send, close: () => {} };
}

/** A `client` that speaks HTTP/2. */
export async function http2Streams(route) {
  const session = await connectHttp2(route);
  const send = async (path) => {
    const stream = session.request({ ":path": path, ...HEADERS });
    const [[headers]] = await Promise.all([once(stream, "response"), once(stream.resume(), "end")]);
    return headers[":status"];
  };
  return { send, close: () => session.close() };
}
