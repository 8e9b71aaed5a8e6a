import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { launch } from "../../../electron/engine/launch/process";
import { startTestCapture } from "../../support/capture";

// Every path that reaches an app has a space and an apostrophe in it.
const root = path.join(process.env.RETRYSCOPE_HOME, "o'brien data");
mkdirSync(root);
process.env.RETRYSCOPE_HOME = root;

/** `npm test` names the runtime. Without that, the `electron` package would try to download one. */
export const ELECTRON = process.env.ELECTRON_OVERRIDE_DIST_PATH
  ? createRequire(import.meta.url)("electron")
  : "electron-runtime";

export const API = "https://api.example.test";

/** Answers every watched request with a success. */
export const startCalmCapture = (settings = {}) =>
  startTestCapture({ failureRate: 0, latencyMs: 0, watch: [`${API}/*`], ...settings });

export function folderWith(files = {}) {
  const folder = mkdtempSync(path.join(root, "app-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return folder;
}

export async function runThrough(capture, command, options = {}) {
  let output = "";
  const { exited } = await launch(capture.target, {
    command,
    onOutput: (text) => (output += text),
    ...options,
  });
  return { code: await exited, output };
}

export function urlsSeenBy({ session: { state } }) {
  return Array.from({ length: state.rowCount }, (_, id) => state.row(id).url);
}

/** A process that has ended but that nobody has collected yet does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
