import path from "node:path";
import { app, dialog } from "electron";
import { messageOf } from "../core/user-error";
import { Inspector } from "../engine/inspector/inspector";
import { openFile } from "./dialogs";
import { serveInspector } from "./ipc";
import { installMenu, installTextMenu } from "./menu";
import { profileFolder } from "./profile";
import { lockDown, registerScheme } from "./security";
import { createWindow } from "./window";

/** The files named on a command line, after the program and, when unpackaged, the app's own path. */
function filesIn(argv: string[]): string[] {
  return argv
    .slice(1)
    .filter((argument) => !argument.startsWith("-") && /\.(har|jsonc?|jsonl)$/i.test(argument))
    .map((file) => path.resolve(file));
}

async function run(): Promise<void> {
  const [inspector] = await Promise.all([Inspector.open(), app.whenReady()]);
  lockDown();
  const window = createWindow();
  serveInspector(inspector, window);
  installMenu(inspector, window);
  installTextMenu(window);

  const openFiles = (files: string[]): void =>
    files.forEach((file) => void openFile(inspector, window, file));
  openFiles(filesIn(process.argv));
  app.on("second-instance", (_event, _argv, _folder, files) => {
    if (window.isMinimized()) window.restore();
    window.focus();
    openFiles(files as string[]);
  });

  app.once("will-quit", (event) => {
    event.preventDefault();
    void inspector.close().finally(() => app.exit());
  });
}

app.setPath("userData", profileFolder());
if (app.requestSingleInstanceLock(filesIn(process.argv))) {
  registerScheme();
  app.on("window-all-closed", () => app.quit());
  run().catch((error: unknown) => {
    dialog.showErrorBox("Retryscope could not start", messageOf(error));
    app.exit(1);
  });
} else {
  console.log("Retryscope is already open.");
  app.quit();
}
