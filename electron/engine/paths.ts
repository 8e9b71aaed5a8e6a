import path from "node:path";
import envPaths from "env-paths";

/** Where all stored data lives. */
export function homeFolder(): string {
  return path.resolve(process.env["RETRYSCOPE_HOME"] || envPaths("retryscope", { suffix: "" }).data);
}

export const OWNER_ONLY_FOLDER = { recursive: true, mode: 0o700 } as const;
export const OWNER_ONLY_FILE = { mode: 0o600 } as const;
