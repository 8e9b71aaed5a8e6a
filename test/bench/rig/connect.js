import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import tls from "node:tls";

/*
 * A route is `{ proxy, trust, origin }`: the proxy's URL (absent for a direct connection), a secure context that
 * trusts whoever answers, and the API's origin.
 */

export async function connectTls({ proxy, trust, origin }, protocol = "http/1.1") {
  const { host, hostname, port } = new URL(origin);
  const socket = net.connect({ host: "127.0.0.1", port: proxy ? new URL(proxy).port : port, noDelay: true });
  if (proxy) {
    socket.write(`CONNECT ${host} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    const [reply] = await once(socket, "data");
    if (!reply.includes(" 200")) throw new Error(`The proxy refused the tunnel: ${reply}`);
  }
  const secure = tls.connect({
    socket,
    servername: hostname,
    secureContext: trust,
    ALPNProtocols: [protocol],
  });
  await once(secure, "secureConnect");
  return secure;
}

export async function connectHttp2(route) {
  const socket = await connectTls(route, "h2");
  if (socket.alpnProtocol !== "h2") throw new Error("The proxy did not agree to HTTP/2");
  // A session's error also reaches each of its streams, where it is handled.
  return http2.connect(route.origin, { createConnection: () => socket }).on("error", () => {});
}

/** One request with Node's own client, on a connection of its own. The caller ends it. */
export async function openRequest(route, path, options) {
  const socket = await connectTls(route);
  const headers = { host: new URL(route.origin).host, ...options?.headers };
  return http.request({ ...options, path, headers, createConnection: () => socket });
}

export async function expectOk(request) {
  const [response] = await once(request, "response");
  if (response.statusCode !== 200) throw new Error(`Expected 200 and got ${response.statusCode}`);
  return response;
}
