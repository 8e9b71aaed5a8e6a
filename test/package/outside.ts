import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll } from "vitest";
import { hasDisplay } from "../../scripts/setup/display.js";
import { root } from "../../scripts/setup/project.js";
import { has } from "../support/requirements";
import { ELECTRON } from "../support/window";

/** A folder outside the checkout, and an environment in which nothing of the checkout can be found. */
export function outside() {
  const folder = mkdtempSync(join(tmpdir(), "retryscope package "));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|config_(local_|global_)?prefix)|ELECTRON_|INIT_CWD|NODE_(ENV|PATH)|PATH$)/i.test(
        name,
      ),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: process.env
      .PATH!.split(delimiter)
      .filter((entry) => !entry.startsWith(root))
      .join(delimiter),
    RETRYSCOPE_HOME: join(folder, "home"),
  };
  /** Options for execa, in a new subfolder. */
  const within = (name) => {
    const cwd = join(folder, name);
    mkdirSync(cwd, { recursive: true });
    return { cwd, env, extendEnv: false };
  };
  return { folder, env, within };
}

export const canOpenWindow = hasDisplay() && has(ELECTRON);
