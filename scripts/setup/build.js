import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emitDeclarations } from "./declarations.js";
import { binOf, fail, root, run } from "./project.js";

const INPUTS = [
  "build",
  "electron",
  "presets",
  "renderer",
  "scripts",
  "electron.vite.config.ts",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "tsconfig.library.json",
];

/** Any other build empties this folder, and so takes the stamp with it. */
const STAMP = join(root, "out/main/.sources");

/** A hash of contents, since times mislead after a checkout or a deletion. */
export function fingerprint(folder) {
  const hash = createHash("sha256");
  const add = (path) => {
    const file = join(folder, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${path}\0${stats.size}\0`).update(readFileSync(file));
    if (stats?.isDirectory()) for (const name of readdirSync(file).sort()) add(join(path, name));
  };
  INPUTS.forEach(add);
  return hash.digest("hex");
}

/** Whether the build succeeded. */
export function build() {
  const sources = fingerprint(root);
  console.error("Building...");
  const built =
    run([process.execPath, binOf("electron-vite"), "build", "--logLevel", "warn"]) && emitDeclarations();
  if (built) writeFileSync(STAMP, sources);
  return built;
}

export function ensureBuild() {
  const fresh = existsSync(STAMP) && readFileSync(STAMP, "utf8") === fingerprint(root);
  if (!fresh && !build()) fail("The build failed; its output is above.");
}
