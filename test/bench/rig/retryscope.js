import { CLI } from "./rig.js";

/* Both start the built CLI on the rig's upstream, judging and journalling as it does for a user. */

export async function startRetryscope(rig, runtime, options) {
  const proxy = await rig.startProxy([...runtime, CLI, "start", ...captureArguments(rig, options)]);
  return Object.assign(proxy, {
    update: async (settings) =>
      (await request(proxy, "PATCH", "/api/settings", JSON.stringify(settings))).json(),
    summary: async () => (await request(proxy, "GET", "/api/summary")).json(),
  });
}

/** `retryscope web` with a capture running, and the calls that its page would make. */
export async function startWebShell(rig, runtime, options) {
  const service = rig.start([...runtime, CLI, "web", ...captureArguments(rig, options)]);
  const api = JSON.parse(await service.ready);
  const post = (path, body) => request(api, "POST", path, body);
  const call = async (name, input) =>
    (await (await post(`/api/call/${name}`, JSON.stringify(input))).json()).result;
  await call("startCapture");
  const { capture } = await call("getState");
  return Object.assign(service, { post, call, route: rig.routeThrough(capture) });
}

function captureArguments(rig, options = {}) {
  const { failureRate = 0, preset = "generic", watched = Object.values(rig.upstream), args = [] } = options;
  return [
    ...`--json --port 0 --latency 0 --seed 1 --failure-rate ${failureRate}`.split(" "),
    `--preset=${preset}`,
    ...watched.map((origin) => `--watch=${origin}/*`),
    ...args,
  ];
}

async function request({ control, token }, method, path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(new URL(path, control), { method, headers, body, duplex: "half" });
  if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
  return response;
}
