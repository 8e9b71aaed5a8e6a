/* The least that an intercepting proxy in Node can do: one fixed certificate, no judging and no record. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import { pipeline } from "node:stream";
import { Agent } from "undici";

const { identityFile, mode } = JSON.parse(process.argv[2]);
const agent = new Agent();
const THROTTLE = '{"error":"Too many requests"}';

function inject(_request, response) {
  const headers = {
    "retry-after": "2",
    "content-type": "application/json",
    "content-length": THROTTLE.length,
  };
  response.writeHead(429, headers).end(THROTTLE);
}

function forward(request, response) {
  const { method, url: path } = request;
  const { host = request.authority, ...received } = request.headers;
  const headers = Object.fromEntries(Object.entries(received).filter(([name]) => name[0] !== ":"));
  agent.dispatch(
    { origin: `https://${host}`, method, path, headers, body: method === "GET" ? null : request },
    {
      onRequestStart: () => {},
      onResponseStart(_controller, status, answered) {
        for (const name of ["connection", "keep-alive", "transfer-encoding"]) delete answered[name];
        response.writeHead(status, answered);
      },
      onResponseData: (_controller, chunk) => response.write(chunk),
      onResponseEnd: () => response.end(),
      onResponseError: () => response.destroy(),
    },
  );
}

const decrypting = http2.createSecureServer(
  { ...JSON.parse(readFileSync(identityFile, "utf8")), allowHTTP1: true },
  mode === "inject" ? inject : forward,
);

const front = http.createServer().on("connect", (request, socket) => {
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  if (mode !== "tunnel") return void decrypting.emit("connection", socket);
  const upstream = net.connect({ host: "127.0.0.1", port: request.url.split(":")[1], noDelay: true });
  pipeline(socket, upstream, socket, () => {});
});

await once(front.listen(0, "127.0.0.1"), "listening");
console.log(JSON.stringify({ proxy: `http://127.0.0.1:${front.address().port}` }));
