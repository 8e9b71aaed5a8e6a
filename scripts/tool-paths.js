import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** Where `npm start` and `npm test` keep what they download. Every clone shares it. */
export const toolsFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "retryscope-dev");

const CONDA_TOOLS = ["python", "go", "dotnet", "powershell", "actionlint", "mitmproxy"];

/** The variables that put the installed test tools in reach. */
export function toolEnvironment() {
  const folders = CONDA_TOOLS.flatMap((name) => [
    join(toolsFolder, name, "bin"),
    join(toolsFolder, name, "lib/dotnet"),
  ]);
  return { PATH: [...folders.filter((folder) => existsSync(folder)), process.env.PATH].join(delimiter) };
}
