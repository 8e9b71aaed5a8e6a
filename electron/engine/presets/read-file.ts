import { readFile, stat } from "node:fs/promises";
import type { ConfigFile } from "../../core/presets/config-file";
import { parseJsonc } from "../../core/presets/jsonc";
import { messageOf, UserError } from "../../core/user-error";

export const MEGABYTE = 1024 ** 2;
export const MAX_FILE_MEGABYTES = 8;
/** YAML is many times slower to parse. */
const MAX_YAML_MEGABYTES = 0.5;
const REASONS: Record<string, string> = { ENOENT: "no such file", EACCES: "permission denied" };

export async function readSmallFile(file: string, megabytes = MAX_FILE_MEGABYTES): Promise<Buffer> {
  try {
    const info = await stat(file);
    if (!info.isFile()) throw new Error("not a file");
    if (info.size > megabytes * MEGABYTE) throw new Error(`larger than ${megabytes} MB`);
    return await readFile(file);
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new UserError(`${file}: ${reason}`);
  }
}

export async function readConfigFile(file: string): Promise<ConfigFile> {
  if (!/\.ya?ml$/i.test(file)) return parseJsonc(file, decode(file, await readSmallFile(file)));
  const { parseYaml } = await import("../../core/presets/yaml");
  return parseYaml(file, decode(file, await readSmallFile(file, MAX_YAML_MEGABYTES)));
}

function decode(file: string, bytes: Buffer): string {
  // Windows PowerShell and Notepad can save UTF-16.
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${file}: not UTF-8 text; save it with that encoding`);
  }
}
