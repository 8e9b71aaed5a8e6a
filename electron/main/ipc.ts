import { ipcMain, type BrowserWindow } from "electron";
import { z } from "zod";
import type { Reply } from "../core/contract";
import { messageOf } from "../core/user-error";
import type { Inspector } from "../engine/inspector/inspector";
import { CHANNELS } from "./channels";
import { chooseFolder, saveDownload } from "./dialogs";
import { PAGE_URL } from "./security";

export function serveInspector(inspector: Inspector, window: BrowserWindow): void {
  const contents = window.webContents;

  // Replies are JSON text: large batches cross IPC and the context bridge several times faster that way.
  function handle(channel: string, answer: (...input: unknown[]) => unknown): void {
    ipcMain.handle(channel, async ({ sender, senderFrame }, ...input: unknown[]) => {
      if (sender !== contents || senderFrame?.url !== PAGE_URL) throw new Error("Unknown sender");
      try {
        return JSON.stringify({ result: await answer(...input) } satisfies Reply);
      } catch (error) {
        return JSON.stringify({ error: messageOf(error) } satisfies Reply);
      }
    });
  }

  let unsubscribe: (() => void) | undefined;
  const stopEvents = (): void => unsubscribe?.();
  contents.on("render-process-gone", stopEvents).on("destroyed", stopEvents);

  handle(CHANNELS.subscribe, () => {
    stopEvents();
    unsubscribe = inspector.subscribe((event) => contents.send(CHANNELS.event, event));
  });
  handle(CHANNELS.call, (name, input) => inspector.call(z.string().parse(name), input));
  handle(CHANNELS.open, (file) => inspector.openFile(z.string().min(1).parse(file)));
  handle(CHANNELS.save, (download) => saveDownload(inspector, window, download));
  handle(CHANNELS.chooseFolder, () => chooseFolder(window));
}
