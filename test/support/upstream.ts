import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import { isIP } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { generateCACertificate, getCA } from "mockttp/dist/util/certificates";
import { onTestFinished } from "vitest";
import { issueIpCertificate } from "../../electron/engine/proxy/ip-certificate";

let authority;

async function certificateFor(host) {
  authority ??= generateCACertificate({ subject: { commonName: "Test upstream CA" } });
  const { key, cert } = await authority;
  const caFile = path.join(mkdtempSync(path.join(tmpdir(), "retryscope-upstream-")), "ca.pem");
  writeFileSync(caFile, cert);
  const leaf = isIP(host)
    ? await issueIpCertificate({ keyPem: key, certPem: cert }, host)
    : await (await getCA({ key, cert })).generateCertificate(host);
  return { caFile, key: leaf.key, cert: leaf.cert };
}

/**
 * A stand-in for the real API on loopback, closed with its test: HTTPS (HTTP/1 and 2) unless `secure` is false.
 * `settings` make a capture watch it, trust it and forward to it.
 */
export async function startUpstream(
  handler,
  { secure = true, host = "localhost", http2: offersHttp2 = true } = {},
) {
  const { caFile, ...tls } = await certificateFor(host);
  const createSecure = offersHttp2 ? http2.createSecureServer : https.createServer;
  const server = secure ? createSecure({ ...tls, allowHTTP1: true }, handler) : http.createServer(handler);
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, isIP(host) ? host : "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  const url = `${secure ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${port}`;
  const settings = { watch: [`${url}/*`], upstreamCaFiles: [caFile], offline: false, failureRate: 0 };
  return { url, port, caFile, server, settings };
}
