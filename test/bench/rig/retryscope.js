import { CLI } from "./rig.js";

/** Starts the built CLI on the rig's upstream, judging and journalling as it does for a user. */
export async function startRetryscope(rig, runtime, options = {}) {
  const { failureRate = 0, preset = "generic", watched = Object.values(rig.upstream), args = [] } = options;
  const proxy = await rig.startProxy([
    ...runtime,
    CLI,
    ...`start --json --port 0 --latency 0 --seed 1 --failure-rate ${failureRate}`.split(" "),
    `--preset=${preset}`,
    ...watched.map((origin) => `--watch=${origin}/*`),
    ...args,
  ]);
  const control = async (method, path, body) =>
    (await request(proxy, method, path, JSON.stringify(body))).json();
  return Object.assign(proxy, {
    update: (settings) => control("PATCH", "/api/settings", settings),
    report: () => control("GET", "/api/report"),
  });
}

/** Starts `retryscope web`, and gives the calls that its page would make. */
export async function startWebShell(rig, runtime) {
  const service = rig.start([...runtime, CLI, "web", "--port", "0"]);
  const [, control, token] = /(http:\S+)#token=(\S+)/.exec(await service.ready);
  const post = (path, body) => request({ control, token }, "POST", path, body);
  const call = async (name, input) =>
    (await (await post(`/api/call/${name}`, JSON.stringify(input))).json()).result;
  return Object.assign(service, { post, call });
}

async function request({ control, token }, method, path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(new URL(path, control), { method, headers, body, duplex: "half" });
  if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
  return response;
}
