import { readFile, stat } from "node:fs/promises";
import { JsoncFile } from "../../core/presets/jsonc";
import { messageOf, UserError } from "../../core/user-error";

const MAX_MEGABYTES = 2;
const REASONS: Record<string, string> = { ENOENT: "no such file", EACCES: "permission denied" };

export async function readSmallFile(file: string): Promise<Buffer> {
  try {
    const info = await stat(file);
    if (!info.isFile()) throw new Error("not a file");
    if (info.size > MAX_MEGABYTES * 1024 ** 2) throw new Error(`larger than ${MAX_MEGABYTES} MB`);
    return await readFile(file);
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new UserError(`${file}: ${reason}`);
  }
}

export async function readJsonc(file: string): Promise<JsoncFile> {
  const bytes = await readSmallFile(file);
  // Windows PowerShell and Notepad can save UTF-16.
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${file}: not UTF-8 text; save it with that encoding`);
  }
  return new JsoncFile(file, text);
}
