import { realpathSync } from "node:fs";
import path from "node:path";

/** `out/`, found from the running script, which an install links to from elsewhere. */
export function buildFolder(): string {
  return path.resolve(realpathSync(process.argv[1]!), "../..");
}
