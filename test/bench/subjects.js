import { join } from "node:path";
import which from "which";
import { startRetryscope } from "./rig/retryscope.js";

const peer = (name) => join(import.meta.dirname, "peers", name);

/**
 * The proxies under test. `runtimes` maps a name to an executable. `start(rig, mode, options)` takes the mode
 * `forward`, `inject` or `tunnel`, and options that only Retryscope reads.
 */
export function listSubjects(runtimes) {
  const subjects = Object.entries(runtimes).flatMap(([runtime, executable]) => [
    {
      kind: "Retryscope",
      runtime,
      executable,
      start: (rig, mode, options) =>
        startRetryscope(rig, [executable], {
          failureRate: mode === "inject" ? 100 : 0,
          ...(mode === "tunnel" && { watched: ["https://elsewhere.test"] }),
          ...options,
        }),
    },
    { kind: "mockttp", runtime, start: nodePeer(executable, "mockttp.js") },
  ]);
  if (which.sync("mitmdump", { nothrow: true })) subjects.push({ kind: "mitmproxy", start: startMitmproxy });
  subjects.push({ kind: "bare proxy", runtime: "Node", start: nodePeer(process.execPath, "bare.js") });
  return subjects.map((subject) => ({
    ...subject,
    name: subject.runtime ? `${subject.kind} (${subject.runtime})` : subject.kind,
  }));
}

function nodePeer(executable, script) {
  return (rig, mode) => {
    const { caFile, caKeyFile, identityFile } = rig;
    return rig.startProxy([
      executable,
      peer(script),
      JSON.stringify({ caFile, caKeyFile, identityFile, mode }),
    ]);
  };
}

function startMitmproxy(rig, mode) {
  const settings = [
    `confdir=${join(rig.folder, "mitmproxy")}`,
    `ssl_verify_upstream_trusted_ca=${rig.caFile}`,
    `inject=${mode === "inject"}`,
    ...(mode === "tunnel" ? ["ignore_hosts=.*"] : []),
  ];
  return rig.startProxy([
    ..."mitmdump --quiet --listen-host 127.0.0.1 --listen-port 0 --scripts".split(" "),
    peer("mitmproxy-addon.py"),
    ...settings.flatMap((setting) => ["--set", setting]),
  ]);
}
