/* mockttp's stock rules, used as a tool of this kind would use them: it decides on each request and sees each answer. */
import { once } from "node:events";
import { getLocal } from "mockttp";

const { caFile, caKeyFile, mode } = JSON.parse(process.argv[2]);
const server = getLocal({
  https: { certPath: caFile, keyPath: caKeyFile, ...(mode === "tunnel" && { tlsInterceptOnly: [] }) },
  http2: true,
  recordTraffic: false,
  // Listeners then hold no bodies, and answers stream.
  maxBodySize: 0,
});

// mockttp has no option for the address, and would listen on every interface.
server.listen = async (listener) => {
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return listener.address().port;
};
await server.start();

const body = '{"error":"Too many requests"}';
const headers = {
  "retry-after": "2",
  "content-type": "application/json",
  "content-length": `${body.length}`,
};
const rule = server.forAnyRequest().always();
await (mode === "inject"
  ? rule.thenCallback(() => ({ statusCode: 429, headers, body }))
  : rule.thenPassThrough({ beforeRequest: () => {} }));
await server.on("request-initiated", () => {});
await server.on("response", () => {});

console.log(JSON.stringify({ proxy: server.url.replace("https://localhost", "http://127.0.0.1") }));
