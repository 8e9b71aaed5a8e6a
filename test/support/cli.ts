import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const CLI = path.resolve(import.meta.dirname, "../../out/main/cli.js");

export const scratchFolder = () => mkdtempSync(path.join(tmpdir(), "retryscope-test-"));
const sharedHome = scratchFolder();

/** Runs the built CLI. Await it for `{ exitCode, stdout, stderr }`; it never rejects. */
export function runCli(args, options = {}) {
  const env = { RETRYSCOPE_HOME: sharedHome, ...options.env };
  return execa(process.execPath, [CLI, ...args], { reject: false, ...options, env });
}

/** Starts a command that prints one JSON line and keeps running until its test ends. */
export async function startCli(args, options = {}) {
  const child = runCli([...args, "--json", "--port", "0"], options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, ...JSON.parse(line) };
}
