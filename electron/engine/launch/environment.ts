import path from "node:path";
import { namesLaunchFile, storeFile } from "./files";
import { javaToolOptions } from "./java";
import { liveTargetFile } from "./live-target";
import { harmlessExemptions } from "./no-proxy";
import { bundled as nodeHook } from "./scripts/node-hook?embedded";
import pythonHook from "./scripts/sitecustomize.py?raw";
import { type LaunchTarget, PROXY_VARIABLES, type Variables } from "./target";
import { trustVariables } from "./trust";

export { defaultShell, formatEnvironment } from "./shells";
export type { LaunchTarget } from "./target";

/** Ours goes first, so that the user's own preloads already see the patched modules. */
function nodeOptions(inherited = ""): string {
  // Within quotes, NODE_OPTIONS reads a backslash as an escape. Windows takes forward slashes too.
  const hook = storeFile("node-hook.cjs", nodeHook).replaceAll(path.sep, "/").replace(/["\\]/g, "\\$&");
  const theirs = inherited.replace(/--require "(?:[^"\\]|\\.)*"/g, (option) =>
    namesLaunchFile(option) ? "" : option,
  );
  return `--require "${hook}" ${theirs.trim()}`.trim();
}

function pythonPath(inherited: string | undefined): string {
  const theirs = inherited ? inherited.split(path.delimiter).filter((entry) => !namesLaunchFile(entry)) : [];
  return [path.dirname(storeFile("sitecustomize.py", pythonHook)), ...theirs].join(path.delimiter);
}

/** What `leaveLaunchEnvironment` restores. A proxy's password is left out, because these variables get printed. */
function outerProxyVariables(base: NodeJS.ProcessEnv, noProxy: string): Variables {
  const outer = PROXY_VARIABLES.map((name) => base[name]).find(Boolean);
  if (!outer || outer === base["RETRYSCOPE_PROXY"] || outer.includes("@")) return {};
  return { RETRYSCOPE_OUTER_PROXY: outer, RETRYSCOPE_OUTER_NO_PROXY: noProxy };
}

/** The variables that lead an app to the proxy. They add to what `base` says, and applying them twice is harmless. */
export async function launchEnvironment(
  target: LaunchTarget,
  base: NodeJS.ProcessEnv = process.env,
): Promise<Variables> {
  const noProxy = [base["no_proxy"], base["NO_PROXY"]].filter(Boolean).join(",");
  const exemptions = harmlessExemptions(noProxy, target.urls);
  const { variables: trust, bundle } = trustVariables(target.caFile, base);
  return {
    // Clients disagree on which spelling wins, so both are set.
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, target.proxy])),
    no_proxy: exemptions.join(","),
    NO_PROXY: exemptions.join(","),
    ...trust,
    NODE_OPTIONS: nodeOptions(base["NODE_OPTIONS"]),
    PYTHONPATH: pythonPath(base["PYTHONPATH"]),
    JAVA_TOOL_OPTIONS: await javaToolOptions(target, { bundle, exemptions }, base),
    RETRYSCOPE_PROXY: target.proxy,
    RETRYSCOPE_CA_FILE: target.caFile,
    RETRYSCOPE_URLS: target.urls.map((glob) => glob.trim().replaceAll(" ", "%20")).join(" "),
    RETRYSCOPE_URLS_FILE: liveTargetFile(target),
    ...outerProxyVariables(base, noProxy),
  };
}
