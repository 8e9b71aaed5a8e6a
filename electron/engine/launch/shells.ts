import path from "node:path";
import { type Shell, SHELLS } from "../../core/contract";
import type { Variables } from "./target";

export function quotePosix(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

const exportPosix = (name: string, value: string): string => `export ${name}=${quotePosix(value)}`;

/** No line relies on its line break, so the output also survives an unquoted `eval $(...)`. */
const ASSIGNMENTS: Record<Shell, (name: string, value: string) => string> = {
  bash: exportPosix,
  zsh: exportPosix,
  fish: (name, value) => `set -gx ${name} '${value.replace(/['\\]/g, "\\$&")}';`,
  // PowerShell takes typographic quotes for plain ones.
  powershell: (name, value) => `$env:${name} = '${value.replace(/['‘’‚‛]/g, "$&$&")}';`,
  // Values hold quotes of their own, which switch cmd's escaping off and on.
  cmd: (name, value) =>
    `set ${name}=${value.replace(/"[^"]*"?|[&|<>^()]/g, (part) => (part.startsWith('"') ? part : `^${part}`))}`,
};

export function formatEnvironment(variables: Variables, shell: Shell): string {
  return Object.entries(variables)
    .map(([name, value]) => `${ASSIGNMENTS[shell](name, value)}\n`)
    .join("");
}

export function defaultShell(env: NodeJS.ProcessEnv = process.env, platform = process.platform): Shell {
  const name = path.win32.basename(env["SHELL"] ?? "", ".exe").replace("pwsh", "powershell");
  return SHELLS.find((shell) => shell === name) ?? (platform === "win32" ? "powershell" : "bash");
}
