/* The API behind the proxies, on two ports: `cheap` answers anything with 1 KiB, `full` has the routes below. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http2 from "node:http2";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { megabytes } from "./bodies.js";
import { frameMessages } from "./framing.js";

const identity = JSON.parse(readFileSync(process.argv[2], "utf8"));
const BODY = JSON.stringify({ text: "x".repeat(1013) });
const ANSWER = Buffer.from(
  `HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: ${BODY.length}\r\n\r\n${BODY}`,
);

/** `/ROUTE/NUMBER/anything` */
const ROUTES = {
  download: (_request, response, size) => pipeline(megabytes(size), response),
  async upload(request, response) {
    let bytes = 0;
    for await (const chunk of request) bytes += chunk.length;
    response.end(String(bytes));
  },
  /** Each event holds its time on the system's monotonic clock, which all processes share. */
  async events(request, response, count) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (let sent = 0; sent < count && !request.socket.destroyed; sent++) {
      await sleep(2);
      response.write(`data: ${process.hrtime.bigint()}\n\n`);
    }
    response.end();
  },
  throttle: (_request, response, seconds) => response.writeHead(429, { "retry-after": seconds }).end(),
  reset: (request) => request.socket.destroy(),
  cut(request, response) {
    response.writeHead(200, { "content-length": BODY.length * 2 });
    response.write(BODY, () => request.socket.destroy());
  },
  items: (_request, response) => response.writeHead(200, { "content-type": "application/json" }).end(BODY),
};

const cheap = tls.createServer({ ...identity, noDelay: true, ALPNProtocols: ["http/1.1"] }, (socket) => {
  socket.on("error", () => socket.destroy());
  socket.on(
    "data",
    frameMessages(() => socket.write(ANSWER)),
  );
});

const full = http2.createSecureServer(
  { ...identity, noDelay: true, allowHTTP1: true },
  async (request, response) => {
    const [, route, number] = request.url.split("/");
    try {
      await ROUTES[route](request, response, Number(number));
    } catch {
      response.destroy();
    }
  },
);

// As real APIs do. A session with a stream still open outlives this, so a leak still shows.
full.on("session", (session) => session.setTimeout(5000, () => session.close()));

await Promise.all([cheap, full].map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
const originOf = (server) => `https://localhost:${server.address().port}`;
console.log(JSON.stringify({ cheap: originOf(cheap), full: originOf(full) }));
