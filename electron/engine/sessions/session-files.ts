import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseJson } from "../../core/presets/message";
import type { Summary } from "../../core/session/types";
import { UserError } from "../../core/user-error";
import { homeFolder, OWNER_ONLY_FILE } from "../paths";

export const JOURNAL_EXTENSION = ".jsonl";

export const sessionsFolder = (): string => path.join(homeFolder(), "sessions");
export const sessionIdOf = (file: string): string => path.basename(file, JOURNAL_EXTENSION);
export const labelFileOf = (file: string): string =>
  path.join(path.dirname(file), `${sessionIdOf(file)}.label.json`);

export function sessionFile(id: string): string {
  if (/[/\\]/.test(id)) throw new UserError(`"${id}" is not the id of a session.`);
  return path.join(sessionsFolder(), id + JOURNAL_EXTENSION);
}

/** What can change about a session after its journal is written. */
export interface Label {
  name?: string;
  summary?: Summary;
}

export async function readLabel(file: string): Promise<Label> {
  return parseJson(await readFile(labelFileOf(file), "utf8").catch(() => "")) ?? {};
}

export async function updateLabel(file: string, change: Label): Promise<void> {
  await writeFile(
    labelFileOf(file),
    JSON.stringify({ ...(await readLabel(file)), ...change }),
    OWNER_ONLY_FILE,
  );
}
