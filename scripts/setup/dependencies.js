import { existsSync } from "node:fs";
import { join } from "node:path";
import { fail, readJson, root, run } from "./project.js";

/** Runs `npm ci` unless node_modules already matches the lock file. */
export function ensureDependencies() {
  if (matchesLockFile(root)) return;
  console.error("Installing dependencies...");
  // The error level hides warnings that Electron's installer would rather have Node 22.
  if (!run(["npm ci --global=false --include=dev --ignore-scripts --loglevel=error"], { shell: true })) {
    fail("`npm ci` failed; its output is above.");
  }
}

export function matchesLockFile(folder) {
  const record = join(folder, "node_modules/.package-lock.json");
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson(folder, "package-lock.json").packages).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}
