import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { binOf } from "../../scripts/setup/project.js";
import { folderWith } from "./folder-with";

test.each([
  ["electron/core/judge/a.ts", "../../engine/paths", false],
  ["electron/core/a.ts", "node:fs", false],
  ["electron/engine/a.ts", "../cli/options", false],
  ["electron/engine/proxy/a.ts", "electron", false],
  ["electron/engine/capture/a.ts", "mockttp", false],
  ["electron/cli/a.ts", "mockttp/dist/util/certificates", false],
  ["renderer/timeline/a.ts", "../../electron/engine/paths", false],
  ["electron/engine/proxy/a.ts", "mockttp", true],
  ["electron/cli/a.ts", "../engine/paths", true],
  ["renderer/a.ts", "../electron/core/format", true],
])("%s importing %s is allowed: %s", async (file, specifier, allowed) => {
  const { overrides } = JSON.parse(readFileSync(".oxlintrc.json", "utf8"));
  const cwd = folderWith({
    ".oxlintrc.json": JSON.stringify({ overrides }),
    [file]: `import "${specifier}";`,
  });
  const { stdout, failed } = await execa(process.execPath, [binOf("oxlint")], { cwd, reject: false });
  expect([failed, stdout.includes("no-restricted-imports")]).toEqual([!allowed, !allowed]);
});
