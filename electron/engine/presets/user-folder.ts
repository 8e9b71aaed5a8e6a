import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import path from "node:path";
import { homeFolder } from "../paths";

export const SCHEMA_FILE = "preset.schema.json";

export function userPresetFolder(): string {
  return path.join(homeFolder(), "presets");
}

export function stemOf(file: string): string {
  return path.parse(file).name;
}

export function isPresetFileName(name: string): boolean {
  return /^[^.].*\.jsonc?$/i.test(name) && name !== SCHEMA_FILE;
}

export async function userPresetFiles(): Promise<string[]> {
  const folder = userPresetFolder();
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names
    .filter(isPresetFileName)
    .sort()
    .map((name) => path.join(folder, name));
}
