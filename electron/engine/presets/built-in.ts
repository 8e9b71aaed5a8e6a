import path from "node:path";
import { parseJsonc } from "../../core/presets/jsonc";
import { parsePreset } from "../../core/presets/parse";
import type { Preset } from "../../core/presets/schema";

const FILES = import.meta.glob<string>("../../../presets/*.jsonc", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Id to the text of its file. */
export const BUILT_IN_TEXTS: ReadonlyMap<string, string> = new Map(
  Object.entries(FILES).map(([file, text]) => [path.basename(file, ".jsonc"), text]),
);

const parsed = new Map<string, Preset>();

export function builtInPreset(id: string): Preset | undefined {
  const text = BUILT_IN_TEXTS.get(id);
  if (text !== undefined && !parsed.has(id)) {
    const file = parseJsonc(`${id}.jsonc`, text);
    const parent = file.value["extends"];
    parsed.set(id, parsePreset(file, id, typeof parent === "string" ? builtInPreset(parent) : undefined));
  }
  return parsed.get(id);
}

export function builtInPresets(): Preset[] {
  return [...BUILT_IN_TEXTS.keys()].flatMap((id) => builtInPreset(id) ?? []);
}
