import { spawnSync } from "node:child_process";
import which from "which";

/**
 * For `test.skipIf(!has("go"))`. With `probe`, the program must also succeed with those arguments:
 * `has("python3", ["-c", "import httpx"])`. Under `CI=true` a missing program throws, so nothing is skipped.
 */
export function has(program: string, probe?: string[]): boolean {
  const path = which.sync(program, { nothrow: true });
  const found = path !== null && (probe === undefined || spawnSync(path, probe).status === 0);
  if (!found && process.env.CI === "true") {
    throw new Error(
      `CI needs \`${[program, ...(probe ?? [])].join(" ")}\`. \`npm test\` says how to install it.`,
    );
  }
  return found;
}
