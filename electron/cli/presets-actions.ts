import { writeFile } from "node:fs/promises";
import path from "node:path";
import { plural } from "../core/format";
import { isDevProxyConfig } from "../core/presets/dev-proxy/convert";
import { presetFromForm } from "../core/presets/from-form";
import { presetFromInput } from "../core/presets/parse";
import { messageOf, UserError } from "../core/user-error";
import { OWNER_ONLY_FILE } from "../engine/paths";
import { configAt, importDevProxy } from "../engine/presets/dev-proxy";
import { listPresets, loadPreset } from "../engine/presets/load";
import { readConfigFile } from "../engine/presets/read-file";
import { presetText, saveUserPreset } from "../engine/presets/save";
import { userPresetFiles, userPresetFolder } from "../engine/presets/user-folder";
import { EXIT } from "./options";
import { columns, describePreset } from "./presets-text";
import { coloursOf, plain } from "./terminal-style";

function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

function warn(warnings: string[]): void {
  for (const warning of warnings) process.stderr.write(`warning: ${plain(warning)}\n`);
}

export async function list({ json }: { json?: true }): Promise<void> {
  const { presets, problems } = await listPresets();
  const rows = presets.map(({ preset: { id, name, description, aliases, urls }, reference, builtIn }) => {
    return { id, name, description, aliases, urls, reference, builtIn };
  });
  if (json) print(JSON.stringify(rows, null, 2));
  else {
    const table = rows.map((row) => [
      row.id,
      row.name,
      row.builtIn ? (row.description ?? "") : row.reference,
    ]);
    print(...columns(table), "", plain(`Your own presets go in ${userPresetFolder()}`));
  }
  warn(problems);
}

export async function show(reference: string, { json }: { json?: true }): Promise<void> {
  const { preset, warnings } = await loadPreset(reference);
  print(...(json ? [JSON.stringify(preset, null, 2)] : describePreset(preset, coloursOf(process.stdout))));
  warn(warnings);
}

export async function check(references: string[]): Promise<void> {
  const chosen = references.length > 0 ? references : await userPresetFiles();
  if (chosen.length === 0) print(plain(`There are no presets in ${userPresetFolder()}`));
  for (const reference of chosen) {
    try {
      const { preset, warnings } = await loadPreset(reference);
      const counts = [
        plural(preset.urls.length, "URL pattern"),
        plural(Object.keys(preset.faults).length, "fault"),
        plural(Object.keys(preset.limits).length, "limit"),
      ];
      print(plain(`${reference}: OK (${counts.join(", ")})`), ...warnings.map((line) => plain(`  ${line}`)));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      for (const line of error.message.split("\n")) process.stderr.write(`${plain(line)}\n`);
      process.exitCode = EXIT.usage;
    }
  }
}

export async function create(
  name: string,
  urls: string[],
  { limit = "" }: { limit?: string },
): Promise<void> {
  const saved = await saveUserPreset(presetFromForm({ name, urls, limit, status: 429, retryAfter: 2 }));
  printWritten(saved.reference, saved.preset.id);
}

export async function importConfig(file: string, { output }: { output?: string }): Promise<void> {
  const config = await readConfigFile(configAt(path.resolve(file)));
  if (!isDevProxyConfig(config))
    throw new UserError(`${file} is not a Dev Proxy configuration: it has no "plugins"`);
  const { input, warnings } = await importDevProxy(config);
  presetFromInput(file, input);
  warn(warnings);
  if (output === undefined) {
    const saved = await saveUserPreset(input);
    printWritten(saved.reference, saved.preset.id);
  } else if (output === "-") process.stdout.write(presetText(input));
  else {
    await writeFile(output, presetText(input), { ...OWNER_ONLY_FILE, flag: "wx" }).catch(
      (error: NodeJS.ErrnoException) => {
        throw new UserError(
          `cannot write ${output}: ${error.code === "EEXIST" ? "it already exists" : messageOf(error)}`,
        );
      },
    );
    printWritten(output, output);
  }
}

function printWritten(file: string, reference: string): void {
  print(plain(`Wrote ${file}`), plain(`Use it with: retryscope run --preset ${reference} -- COMMAND`));
}
