import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { messageOf, UserError } from "../../core/user-error";
import { launchEnvironment } from "./environment";
import { storeFile } from "./files";
import { checkFolder } from "./process";
import { formatEnvironment, quotePosix } from "./shells";
import type { LaunchTarget, Variables } from "./target";

/** Each emulator, and what goes between its name and the program to run. */
const LINUX_TERMINALS: Record<string, string[]> = {
  "xdg-terminal-exec": [],
  "x-terminal-emulator": ["-e"],
  ptyxis: ["--"],
  "gnome-terminal": ["--"],
  konsole: ["-e"],
  "xfce4-terminal": ["-x"],
  kitty: [],
  alacritty: ["-e"],
  wezterm: ["start", "--"],
  foot: [],
  xterm: ["-e"],
};

const GREETING = "Commands in this terminal go through Retryscope.";
const WINDOWS_SCRIPT = "RETRYSCOPE_SET_UP";
const EXECUTABLE = 0o700;
/** An emulator that cannot open a window says so within this time. */
const FAILS_WITHIN_MS = 500;

/** Sets the variables after the user's own start-up files, which often name a proxy or a CA themselves. */
function startShell(variables: Variables, env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  const program = env["SHELL"] || "/bin/sh";
  const shell = `exec ${quotePosix(program)}`;
  const exports = formatEnvironment(variables, "bash");
  switch (path.basename(program)) {
    case "bash": {
      const files = platform === "darwin" ? "~/.bash_profile ~/.profile ~/.bashrc" : "~/.bashrc";
      const theirs = `for file in ${files}; do [ -f "$file" ] && { . "$file"; break; }; done`;
      return `${shell} --rcfile ${quotePosix(storeFile("bashrc", `${theirs}\n${exports}`))} -i`;
    }
    case "zsh": {
      // zsh has no option for this. Our .zshenv hands back to the user's files, and leaves a hook for the first prompt.
      const zshenv = [
        env["ZDOTDIR"] ? `ZDOTDIR=${quotePosix(env["ZDOTDIR"])}` : "unset ZDOTDIR",
        '[[ -f "${ZDOTDIR:-$HOME}/.zshenv" ]] && source "${ZDOTDIR:-$HOME}/.zshenv"',
        `_retryscope() {\n${exports}precmd_functions=(\${precmd_functions:#_retryscope})\n}`,
        "precmd_functions+=(_retryscope)\n",
      ];
      const folder = path.dirname(storeFile(".zshenv", zshenv.join("\n")));
      return `${exports}export ZDOTDIR=${quotePosix(folder)}\n${shell} -i${platform === "darwin" ? "l" : ""}`;
    }
    case "fish":
      return `${shell} --init-command ${quotePosix(formatEnvironment(variables, "fish"))}`;
    default:
      return `${exports}${shell}`;
  }
}

function linuxTerminal(env: NodeJS.ProcessEnv): string[] {
  const names = [env["TERMINAL"] ?? [], Object.keys(LINUX_TERMINALS)].flat();
  const program = names.find((name) => name && which.sync(name, { path: env["PATH"], nothrow: true }));
  if (!program)
    throw new UserError("Found no terminal program. Set TERMINAL to yours, or copy the variables instead.");
  return [program, ...(LINUX_TERMINALS[path.basename(program)] ?? ["-e"])];
}

/** The command that opens a terminal window in `folder`. */
export function terminalCommand(
  variables: Variables,
  folder: string,
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform,
): { command: string[]; env?: Variables } {
  if (platform === "win32") {
    // cmd takes only 8,191 characters, so the values travel in one variable. `start` keeps that, and our folder.
    const script = `Invoke-Expression $env:${WINDOWS_SCRIPT}; '${GREETING}'`;
    const encoded = Buffer.from(script, "utf16le").toString("base64");
    return {
      command: ["cmd.exe", "/c", "start", "powershell.exe", "-NoExit", "-EncodedCommand", encoded],
      env: { [WINDOWS_SCRIPT]: formatEnvironment(variables, "powershell") },
    };
  }
  // Many terminals are started by a server process, and inherit neither our variables nor our folder.
  const lines = [
    "#!/bin/sh",
    `cd ${quotePosix(folder)}`,
    `echo '${GREETING}'`,
    startShell(variables, env, platform),
  ];
  const script = storeFile("retryscope.command", `${lines.join("\n")}\n`, EXECUTABLE);
  return {
    command:
      platform === "darwin" ? ["open", "-a", "Terminal", script] : [...linuxTerminal(env), "/bin/sh", script],
  };
}

/** The terminal is the user's from then on: it stays open when Retryscope closes. */
export async function openTerminal(target: LaunchTarget, folder: string): Promise<void> {
  checkFolder(folder);
  const cwd = path.resolve(folder);
  const { command, env } = terminalCommand(
    await launchEnvironment(target),
    cwd,
    process.env,
    process.platform,
  );
  const [program = "", ...args] = command;
  const terminal = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    stdio: "ignore",
  });
  terminal.unref();
  const failure = await Promise.race([
    once(terminal, "exit").then(([code]) => code !== 0 && `it ended with code ${code}`, messageOf),
    sleep(FAILS_WITHIN_MS, false),
  ]);
  if (failure)
    throw new UserError(`${program} could not open a window (${failure}). Copy the variables instead.`);
}
