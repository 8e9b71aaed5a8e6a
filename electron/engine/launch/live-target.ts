import { rmSync } from "node:fs";
import path from "node:path";
import { launchFolder, writeAtomically } from "./files";
import type { LaunchTarget } from "./target";

/** The Node hook must decide without waiting, so it learns of changes from a file rather than from the proxy. */
export function liveTargetFile({ proxy }: LaunchTarget): string {
  return path.join(launchFolder(), `watched-v1-${new URL(proxy).port}.json`);
}

/** Tells running Node apps what is watched now. */
export function publishTarget(target: LaunchTarget): void {
  writeAtomically(liveTargetFile(target), JSON.stringify(target.urls));
}

export function withdrawTarget(target: LaunchTarget): void {
  rmSync(liveTargetFile(target), { force: true });
}
