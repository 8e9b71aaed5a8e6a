/*
 * Ways in which an app uses or abuses a connection. Each resolves to the number of watched requests that it sent,
 * however they ended. None gives up before the proxy has had ample time to read its request.
 */
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chatRequest } from "../bench/rig/bodies.js";
import { connectHttp2, connectTls, openRequest } from "../bench/rig/connect.js";

const PATIENCE_MS = 3000;
let serial = 0;

/** Resolves when the exchange is over, or the client has lost patience with it. */
async function settled(request, onResponse = (response) => response.resume()) {
  const timer = setTimeout(() => request.destroy(), PATIENCE_MS);
  request.on("error", () => {}).on("response", onResponse);
  await new Promise((resolve) => request.on("close", resolve));
  clearTimeout(timer);
  return 1;
}

async function get(route, path, onResponse) {
  return settled((await openRequest(route, path)).end(), onResponse);
}

const fresh = (path) => (route) => get(route, `${path}/${serial++}`);

export const CLIENTS = {
  plain: fresh("/items/0"),
  download: fresh("/download/2"),
  stream: fresh("/events/20"),
  "real throttle": fresh("/throttle/1"),
  "upstream reset": fresh("/reset/0"),
  "upstream cut": fresh("/cut/0"),
  cancel: (route) => get(route, `/events/100000/${serial++}`, (response) => response.destroy()),

  async hasty(route) {
    const path = `/items/0/${serial++}`;
    for (let attempt = 0; attempt < 4; attempt++) await get(route, path);
    return 4;
  },

  async upload(route) {
    const request = await openRequest(route, `/upload/0/${serial++}`, { method: "POST" });
    return settled(request.end(chatRequest(100_000)));
  },

  async "abandoned upload"(route) {
    const request = await openRequest(route, `/upload/0/${serial++}`, { method: "POST" });
    request.write("the first part");
    return settled(request);
  },

  async "kept alive"(route) {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    agent.createConnection = (_options, done) =>
      void connectTls(route).then((socket) => done(null, socket), done);
    const headers = { host: new URL(route.origin).host };
    for (let sent = 0; sent < 20; sent++)
      await settled(http.get({ agent, headers, path: `/items/0/${serial++}` }));
    agent.destroy();
    return 20;
  },

  async "HTTP/2"(route) {
    const session = await connectHttp2(route);
    const send = () => settled(session.request({ ":path": `/items/0/${serial++}` }).resume(), () => {});
    await Promise.all(Array.from({ length: 8 }, send));
    session.destroy();
    return 8;
  },

  async "half-sent head"(route) {
    const socket = await connectTls(route);
    socket.on("error", () => {}).write("GET /items/0/never HTTP/1.1\r\nHost: loc");
    await sleep(50);
    socket.destroy();
    return 0;
  },

  /** The rig's other port is not watched. */
  async tunnelled(_route, unwatched) {
    await get(unwatched, "/");
    return 0;
  },
};
