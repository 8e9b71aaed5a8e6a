import { readFileSync, statSync } from "node:fs";
import { UrlPatterns } from "../../../core/presets/url-patterns";

/** Gives the watched list as it is now: the launch's own, until a capture on that port publishes another. */
export function followWatchedUrls(atLaunch: string[], file: string): () => UrlPatterns {
  let patterns = new UrlPatterns(atLaunch);
  let version = "";
  return () => {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats && `${stats.ino} ${stats.mtimeMs}` !== version) {
        patterns = new UrlPatterns(JSON.parse(readFileSync(file, "utf8")) as string[]);
        version = `${stats.ino} ${stats.mtimeMs}`;
      }
    } catch {
      // The capture has just ended, or the app may not read files. The last list stands.
    }
    return patterns;
  };
}
