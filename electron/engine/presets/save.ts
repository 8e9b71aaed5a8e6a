import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { presetJsonSchema } from "../../core/presets/json-schema";
import { idFromName, presetFromInput } from "../../core/presets/parse";
import { FORMAT_VERSION, type PresetInput } from "../../core/presets/schema";
import { UserError } from "../../core/user-error";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../paths";
import { BUILT_IN_TEXTS } from "./built-in";
import type { LoadedPreset } from "./loaded-preset";
import { MAX_FILE_MEGABYTES, MEGABYTE } from "./read-file";
import { SCHEMA_FILE, stemOf, userPresetFiles, userPresetFolder } from "./user-folder";

/** Writes a preset to the user's folder, beside the schema that editors complete from. A taken id gets a number. */
export async function saveUserPreset(input: PresetInput): Promise<LoadedPreset> {
  const folder = userPresetFolder();
  const userIds = (await userPresetFiles()).map((file) => idFromName(stemOf(file)));
  const taken = new Set([...BUILT_IN_TEXTS.keys(), ...userIds]);
  const wanted = idFromName(input.id).slice(0, 80);
  let id = wanted;
  for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;

  const file = path.join(folder, `${id}.jsonc`);
  const preset = presetFromInput(file, { ...input, id });
  const text = presetText({ $schema: `./${SCHEMA_FILE}`, ...input, id });
  await mkdir(folder, OWNER_ONLY_FOLDER);
  await writeFile(path.join(folder, SCHEMA_FILE), presetJsonSchema(), OWNER_ONLY_FILE);
  await writeFile(file, text, { ...OWNER_ONLY_FILE, flag: "wx" });
  return { preset, reference: file, builtIn: false, files: [file], warnings: [] };
}

export function presetText(input: PresetInput & { $schema?: string }): string {
  const text = `${JSON.stringify({ version: FORMAT_VERSION, ...input }, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_FILE_MEGABYTES * MEGABYTE)
    throw new UserError(
      `the preset would be larger than ${MAX_FILE_MEGABYTES} MB, and could not be read again`,
    );
  return text;
}
