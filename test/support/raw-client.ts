import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import tls from "node:tls";

export const portOf = (capture) => Number(new URL(capture.proxy).port);

/** A socket to the URL's host, TLS included: through the capture, or direct when `via` is an upstream. */
export async function connectTo(url, via, ALPNProtocols = ["http/1.1"]) {
  const { protocol, hostname, port: given } = new URL(url);
  const port = Number(given || (protocol === "https:" ? 443 : 80));
  const host = hostname.replace(/^\[|\]$/g, "");
  let socket;
  if (via.proxy) {
    const request = http.request(via.proxy, { method: "CONNECT", path: `${hostname}:${port}`, agent: false });
    const [response, tunnel] = await once(request.end(), "connect");
    if (response.statusCode !== 200) throw new Error(`CONNECT answered ${response.statusCode}`);
    socket = tunnel;
  } else await once((socket = net.connect(port, host)), "connect");
  if (protocol === "http:") return socket;
  const servername = net.isIP(host) ? undefined : host;
  const secure = tls.connect({ socket, host, servername, ca: readFileSync(via.caFile), ALPNProtocols });
  await once(secure, "secureConnect");
  return secure;
}

/** An HTTP/1 request that is not yet ended. */
export async function openRequest(url, via, options = {}) {
  const socket = await connectTo(url, via);
  const { host, pathname, search } = new URL(url);
  const headers = ["Host", host, ...(options.headers ?? [])];
  const request = http.request({
    ...options,
    path: pathname + search,
    headers,
    maxHeaderSize: 2 ** 18,
    createConnection: () => socket,
  });
  return request;
}

export async function exchange(url, via, { body, ...options } = {}) {
  const request = await openRequest(url, via, options);
  const [response] = await once(request.on("error", () => {}).end(body), "response");
  const bytes = Buffer.concat(await response.toArray());
  const { statusCode: status, statusMessage, rawHeaders, rawTrailers } = response;
  return { status, statusMessage, rawHeaders, trailers: { ...response.trailers }, rawTrailers, bytes };
}

export async function connectHttp2(url, via) {
  const socket = await connectTo(url, via, ["h2"]);
  return http2.connect(url, { createConnection: () => socket }).on("error", () => {});
}

/** Writes bytes to the proxy's port and gives all that comes back. */
export async function sendRaw(capture, text) {
  const socket = net.connect(portOf(capture), "127.0.0.1").on("error", () => {});
  let received = "";
  socket.on("data", (chunk) => (received += chunk)).write(text);
  await new Promise((resolve) => socket.on("close", resolve));
  return received;
}
