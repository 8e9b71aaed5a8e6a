import { PROXY_VARIABLES, UNHOOK } from "./target";

/**
 * Retryscope may itself be started from a shell that `retryscope env` has set up.
 * Its proxy would then forward requests to itself, so this takes the routing out of our own process.
 */
export function leaveLaunchEnvironment(): void {
  const { env } = process;
  const ours = env["RETRYSCOPE_PROXY"];
  if (!ours) return;
  (Reflect.get(globalThis, UNHOOK) as (() => void) | undefined)?.();
  for (const name of PROXY_VARIABLES.filter((variable) => env[variable] === ours)) {
    if (env["RETRYSCOPE_OUTER_PROXY"]) env[name] = env["RETRYSCOPE_OUTER_PROXY"];
    else delete env[name];
  }
  if (env["RETRYSCOPE_OUTER_NO_PROXY"]) env["no_proxy"] = env["NO_PROXY"] = env["RETRYSCOPE_OUTER_NO_PROXY"];
  delete env["RETRYSCOPE_PROXY"];
}
