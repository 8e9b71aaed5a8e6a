import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { fingerprint } from "../../scripts/setup/build.js";
import { matchesLockFile } from "../../scripts/setup/dependencies.js";
import { has } from "../support/requirements";
import { folderWith } from "./folder-with";

test("a build is stale after a source is edited or deleted, and not after it is touched", () => {
  const sources = { "electron/a.ts": "1", "presets/b.jsonc": "{}" };
  const folder = folderWith(sources);
  const built = fingerprint(folder);
  utimesSync(join(folder, "electron/a.ts"), 0, 0);
  expect(fingerprint(folder)).toBe(built);
  expect(fingerprint(folderWith({ ...sources, "docs/c.md": "" }))).toBe(built);
  expect(fingerprint(folderWith({ ...sources, "electron/a.ts": "2" }))).not.toBe(built);
  rmSync(join(folder, "presets/b.jsonc"));
  expect(fingerprint(folder)).not.toBe(built);
});

test.each([
  ["nothing is installed", undefined, false],
  ["a package is missing", {}, false],
  ["a version differs", { "node_modules/a": { version: "0.9.0" } }, false],
  ["only another system's optional package is missing", { "node_modules/a": { version: "1.0.0" } }, true],
])("the lock file when %s", (_title, installed, matches) => {
  const packages = {
    "": {},
    "node_modules/a": { version: "1.0.0" },
    "node_modules/b": { version: "1.0.0", optional: true },
  };
  const folder = folderWith({
    "package-lock.json": JSON.stringify({ packages }),
    ...(installed && { "node_modules/.package-lock.json": JSON.stringify({ packages: installed }) }),
  });
  expect(matchesLockFile(folder)).toBe(matches);
});

test.skipIf(!has("actionlint"))("the GitHub workflow is valid", async () => {
  const { stdout, exitCode } = await execa("actionlint", [".github/workflows/ci.yml"], { reject: false });
  expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 0 });
});
