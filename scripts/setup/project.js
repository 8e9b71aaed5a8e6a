/* The modules of this folder run before `npm ci` has, so they import nothing but Node and each other. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export const root = join(import.meta.dirname, "../..");

/** Where downloaded runtimes are kept. Every clone shares it. */
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "retryscope-dev");

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

/** The script behind a command of an installed package. Node runs it without a shell on every system. */
export function binOf(packageName, command = packageName) {
  const manifest = join(root, "node_modules", packageName, "package.json");
  const { bin } = readJson(manifest);
  return join(dirname(manifest), bin[command] ?? bin);
}

/** Whether the command succeeded. Its output goes to stderr, so that stdout is the product's alone. */
export function run([program, ...args], options) {
  return spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

export function runsQuietly(command, options) {
  return run(command, { stdio: "ignore", ...options });
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
