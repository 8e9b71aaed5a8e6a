import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { buildFolder } from "./build-folder";
import { untilInterrupted } from "./until-interrupted";

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  win32: "electron.exe",
  darwin: "Electron.app/Contents/MacOS/Electron",
};
/** A window that fails this soon never opened. */
const START_UP_MS = 5000;

function hasDisplay(): boolean {
  return process.platform !== "linux" || Boolean(process.env["DISPLAY"] || process.env["WAYLAND_DISPLAY"]);
}

function findElectron(): string | undefined {
  const { ELECTRON_OVERRIDE_DIST_PATH: folder, RETRYSCOPE_NO_ELECTRON: knownMissing } = process.env;
  if (knownMissing) return undefined;
  try {
    // Outside Electron, the package is the path of its executable, which it downloads on first use.
    const executable = folder
      ? path.join(folder, EXECUTABLES[process.platform] ?? "electron")
      : (createRequire(import.meta.url)("electron") as string);
    return existsSync(executable) ? executable : undefined;
  } catch {
    return undefined;
  }
}

/** Resolves when the window closes, or at once with the reason why there is none. */
async function showWindow(): Promise<string | undefined> {
  if (!hasDisplay()) return "There is no display";
  const executable = findElectron();
  if (!executable) return "There is no Electron runtime";
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const startedAt = performance.now();
  const window = spawn(executable, [path.dirname(buildFolder()), ...flags], { stdio: "inherit", env });
  void untilInterrupted().then(() => window.kill());
  const [code] = await once(window, "exit").catch(() => [1]);
  return code !== 0 && !window.killed && performance.now() - startedAt < START_UP_MS
    ? "Electron could not start"
    : undefined;
}

export async function openWindow(): Promise<void> {
  const reason = await showWindow();
  if (reason === undefined) return;
  console.log(`${reason}, so Retryscope is serving the same UI to your browser.`);
  await (await import("./web-ui")).serveUi({});
}
