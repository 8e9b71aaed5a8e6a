import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { app, BrowserWindow, nativeTheme, screen, type Rectangle } from "electron";
import { z } from "zod";
import icon from "../../build/icon.png?asset";
import { OWNER_ONLY_FILE } from "../engine/paths";
import { PAGE_URL } from "./security";

/** A page that crashes as it loads is not reloaded in a tight loop. */
const RELOAD_AFTER_CRASH_MS = 500;

const placementSchema = z.object({
  version: z.literal(1),
  maximized: z.boolean(),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
});

function placementFile(): string {
  return path.join(app.getPath("userData"), "placement.json");
}

function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Where the window last was, unless that was never saved or its display is gone. */
function lastPlacement(): z.infer<typeof placementSchema> | undefined {
  try {
    const placement = placementSchema.parse(JSON.parse(readFileSync(placementFile(), "utf8")));
    const visible = screen.getAllDisplays().some(({ workArea }) => overlaps(workArea, placement.bounds));
    return visible ? placement : undefined;
  } catch {
    return undefined;
  }
}

function savePlacement(window: BrowserWindow): void {
  const placement = { version: 1, maximized: window.isMaximized(), bounds: window.getNormalBounds() };
  try {
    writeFileSync(placementFile(), JSON.stringify(placement), OWNER_ONLY_FILE);
  } catch {
    // A full disk must not keep the window from closing.
  }
}

export function createWindow(): BrowserWindow {
  const placement = lastPlacement();
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    width: Math.min(1280, room.width),
    height: Math.min(820, room.height),
    ...placement?.bounds,
    minWidth: 900,
    minHeight: 560,
    title: "Retryscope",
    icon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#15171c" : "#ffffff",
    webPreferences: {
      preload: path.join(import.meta.dirname, "../preload/preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (placement?.maximized) window.maximize();
  window.on("close", () => savePlacement(window));
  // The capture lives in this process, so a new page picks up where the crashed one was.
  window.webContents.on("render-process-gone", () => {
    setTimeout(() => window.isDestroyed() || window.webContents.reload(), RELOAD_AFTER_CRASH_MS);
  });
  void window.loadURL(PAGE_URL);
  return window;
}
