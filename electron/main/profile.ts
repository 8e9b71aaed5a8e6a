import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { homeFolder, OWNER_ONLY_FOLDER } from "../engine/paths";

/**
 * Where Chromium keeps the layout and the single-instance lock, so each data folder has one window.
 * Chromium takes a lock that it cannot write for one that is held, so a full or read-only disk gets a stand-in.
 */
export function profileFolder(): string {
  const folder = path.join(homeFolder(), "window");
  try {
    mkdirSync(folder, OWNER_ONLY_FOLDER);
    writeFileSync(path.join(folder, "writable"), "yes");
    return folder;
  } catch {
    return mkdtempSync(path.join(tmpdir(), "retryscope-window-"));
  }
}
