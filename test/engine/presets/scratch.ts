import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished, vi } from "vitest";

/** Writes files (objects as JSON) to a new folder that is also RETRYSCOPE_HOME. Gives the path of a name in it. */
export function scratch(files: Record<string, unknown> = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "présets test ")));
  vi.stubEnv("RETRYSCOPE_HOME", folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    const raw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, raw ? content : JSON.stringify(content, null, 2));
  }
  return (name: string) => path.join(folder, name);
}
