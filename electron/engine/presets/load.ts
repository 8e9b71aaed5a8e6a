import { existsSync } from "node:fs";
import path from "node:path";
import { isDevProxyConfig, isDevProxyPart } from "../../core/presets/dev-proxy/convert";
import { idFromName, parsePreset, presetFromInput } from "../../core/presets/parse";
import type { Preset } from "../../core/presets/schema";
import { messageOf, UserError } from "../../core/user-error";
import { BUILT_IN_TEXTS, builtInPreset, builtInPresets } from "./built-in";
import { configAt, importDevProxy } from "./dev-proxy";
import type { LoadedPreset } from "./loaded-preset";
import { readConfigFile } from "./read-file";
import { stemOf, userPresetFiles } from "./user-folder";

export type { LoadedPreset };
export { saveUserPreset } from "./save";
export { watchPresetFiles } from "./watch";

/** Takes the name or alias of a built-in preset, the name of one in the user's folder, or a path. */
export function loadPreset(reference: string): Promise<LoadedPreset> {
  return resolve(reference, process.cwd(), []);
}

/** Built-in presets, then the user's. A file that does not load is a problem, and hides no other. */
export async function listPresets(): Promise<{ presets: LoadedPreset[]; problems: string[] }> {
  const presets = builtInPresets().map(asBuiltIn);
  const problems: string[] = [];
  for (const file of await userPresetFiles()) {
    try {
      presets.push(await loadFile(file, []));
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { presets, problems };
}

function asBuiltIn(preset: Preset): LoadedPreset {
  return { preset, reference: preset.id, builtIn: true, files: [], warnings: [] };
}

/** `extenders` are the files that led here through `extends`. */
async function resolve(reference: string, folder: string, extenders: string[]): Promise<LoadedPreset> {
  const file = configAt(path.resolve(folder, reference));
  if (/[\\/]|\.(?:jsonc?|ya?ml)$/i.test(reference)) return loadFile(file, extenders);

  const name = idFromName(reference);
  const builtIn = builtInPreset(name);
  if (builtIn) return asBuiltIn(builtIn);
  const userFiles = await userPresetFiles();
  const userFile = userFiles.find((candidate) => idFromName(stemOf(candidate)) === name);
  if (userFile) return loadFile(userFile, extenders);
  const aliased = builtInPresets().find(({ aliases }) => aliases.includes(name));
  if (aliased) return asBuiltIn(aliased);
  for (const candidate of userFiles)
    if ((await namesIn(candidate)).includes(reference)) return loadFile(candidate, extenders);
  if (existsSync(file)) return loadFile(file, extenders);

  const names = [...BUILT_IN_TEXTS.keys(), ...userFiles.map((candidate) => idFromName(stemOf(candidate)))];
  throw new UserError(`unknown preset "${reference}": expected a file or one of ${names.join(", ")}`);
}

/** The id and aliases that a file gives itself. */
async function namesIn(file: string): Promise<unknown[]> {
  const config = await readConfigFile(file).catch(() => undefined);
  return [config?.value["id"], config?.value["aliases"]].flat();
}

async function loadFile(file: string, extenders: string[]): Promise<LoadedPreset> {
  if (extenders.includes(file)) throw new UserError(`${file} extends itself`);
  const config = await readConfigFile(file);
  if (isDevProxyConfig(config)) {
    const { input, files, warnings } = await importDevProxy(config);
    return { preset: presetFromInput(file, input), reference: file, builtIn: false, files, warnings };
  }
  if (isDevProxyPart(config))
    throw new UserError(
      `${file}: these are responses for Dev Proxy; give the configuration that names this file, such as devproxyrc.json`,
    );
  const parent = config.value["extends"];
  let base: LoadedPreset | undefined;
  if (parent !== undefined) {
    try {
      if (typeof parent !== "string") throw new Error("expected the name or path of a preset");
      base = await resolve(parent, path.dirname(file), [...extenders, file]);
    } catch (error) {
      throw new UserError(config.describe(["extends"], messageOf(error)));
    }
  }
  const preset = parsePreset(config, stemOf(file), base?.preset);
  return {
    preset,
    reference: file,
    builtIn: false,
    files: [file, ...(base?.files ?? [])],
    warnings: base?.warnings ?? [],
  };
}
