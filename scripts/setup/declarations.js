import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { binOf, root, run } from "./project.js";

const TYPES = join(root, "out/types");
const RELATIVE_IMPORT = /(?<=(?:from |import\(?|import )")\.[^"]*(?=")/g;

/** Writes the library's types to out/types. Returns whether that succeeded. */
export function emitDeclarations() {
  const emitted = mkdtempSync(join(tmpdir(), "retryscope-types-"));
  const tsc = [process.execPath, binOf("typescript", "tsc")];
  const succeeded = run([...tsc, "--project", "tsconfig.library.json", "--outDir", emitted]);
  rmSync(TYPES, { recursive: true, force: true });
  if (succeeded) copyReachable(emitted, "library/library");
  rmSync(emitted, { recursive: true });
  return succeeded;
}

/** tsc also declares the whole engine, and keeps imports without the extension that `nodenext` demands. */
function copyReachable(emitted, module) {
  const target = join(TYPES, `${module}.d.ts`);
  if (existsSync(target)) return;
  const text = readFileSync(join(emitted, `${module}.d.ts`), "utf8");
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, text.replaceAll(RELATIVE_IMPORT, "$&.js"));
  for (const specifier of text.match(RELATIVE_IMPORT) ?? [])
    copyReachable(emitted, join(dirname(module), specifier));
}
