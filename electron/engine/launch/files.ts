import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../../core/user-error";
import { homeFolder, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../paths";

export function launchFolder(): string {
  return path.join(homeFolder(), "launch");
}

/** A path that changes whenever `key` does, so that no run rewrites a file which another run's app is using. */
export function addressOf(name: string, key: string | Buffer): string {
  return path.join(launchFolder(), createHash("sha256").update(key).digest("hex").slice(0, 16), name);
}

/** Whether a path, or an option that holds one, names a file of an earlier launch. */
export function namesLaunchFile(text: string): boolean {
  return /[\\/]launch[\\/][\da-f]{16}(?:[\\/"]|$)/.test(text);
}

export function writeAtomically(
  file: string,
  content: string | Buffer,
  mode: number = OWNER_ONLY_FILE.mode,
): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(path.dirname(file), OWNER_ONLY_FOLDER);
    writeFileSync(draft, content, { mode });
    renameSync(draft, file);
  } catch (error) {
    throw new UserError(
      `Cannot write ${file} (${messageOf(error)}). Set RETRYSCOPE_HOME to a writable folder.`,
    );
  }
}

/** Stores a file for launched apps to read, and gives its path. */
export function storeFile(name: string, content: string | Buffer, mode?: number): string {
  const file = addressOf(name, content);
  if (!existsSync(file)) writeAtomically(file, content, mode);
  return file;
}

/** The user's settings may name files that are gone; their own programs go on without them, and so do we. */
export function readIfPresent(file: string | undefined): Buffer {
  try {
    return file ? readFileSync(file) : Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  }
}
