import { existsSync, mkdirSync, watch } from "node:fs";
import path from "node:path";
import { OWNER_ONLY_FOLDER } from "../paths";
import { isPresetFileName, userPresetFolder } from "./user-folder";

/** An editor's save is several changes; the file is read once they are over. */
const SETTLE_MS = 80;

/** Calls back when one of these files, or any preset in the user's folder, is saved. Returns what stops it. */
export function watchPresetFiles(files: string[], onChange: () => void): () => void {
  const userFolder = userPresetFolder();
  try {
    mkdirSync(userFolder, OWNER_ONLY_FOLDER);
  } catch {
    // On a read-only disk no preset can appear there, and the other files are still watched.
  }
  let timer: NodeJS.Timeout | undefined;
  // Folders are watched, because many editors save by replacing the file.
  const folders = new Set([userFolder, ...files.map((file) => path.dirname(file))]);
  const watchers = [...folders].filter(existsSync).map((folder) => {
    const watcher = watch(folder, { persistent: false }, (_change, name) => {
      if (name === null) return;
      if (!files.includes(path.join(folder, name)) && !(folder === userFolder && isPresetFileName(name)))
        return;
      clearTimeout(timer);
      timer = setTimeout(onChange, SETTLE_MS);
    });
    // Windows reports a deleted folder as an error; loading again tells the user.
    return watcher.on("error", onChange);
  });
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
