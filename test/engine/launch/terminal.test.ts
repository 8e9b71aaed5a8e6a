import { chmodSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { afterEach, expect, test, vi } from "vitest";
import { launchEnvironment } from "../../../electron/engine/launch/environment";
import { openTerminal, terminalCommand } from "../../../electron/engine/launch/terminal";
import { has } from "../../support/requirements";
import { API, folderWith, startCalmCapture, urlsSeenBy } from "./support";

afterEach(() => void vi.unstubAllEnvs());

function emulator(script) {
  const file = path.join(folderWith({ emulator: `#!/bin/sh\n${script}\n` }), "emulator");
  chmodSync(file, 0o700);
  return file;
}

const POSIX_START_UP = "export https_proxy=http://corp.test:1 OWN=kept\n";

test.for([
  ["bash", { ".bashrc": POSIX_START_UP }],
  ["zsh", { ".zshrc": POSIX_START_UP }],
  ["fish", { "config.fish": "set -gx https_proxy http://corp.test:1; set -gx OWN kept\n" }],
])(
  "%s opens in the folder, and our variables outlast its start-up file",
  async ([shell, files], { skip }) => {
    skip(process.platform !== "linux" || !has(shell) || !has("script"));
    const home = folderWith(files);
    const folder = folderWith({ typed: `curl -s ${API}/typed; echo $OWN > result; exit\n` });
    // Stands in for the window: it gives the shell a terminal, and types into it.
    const types = `mkdir -p ~/.config/fish ~/.local/share/fish/generated_completions; cp ~/config.fish ~/.config/fish
export shell="$SHELL" program="$2" script="$3"; SHELL=/bin/sh exec script -qec 'SHELL=$shell exec "$program" "$script"' /dev/null < typed`;
    const env = {
      HOME: home,
      XDG_CONFIG_HOME: "",
      XDG_DATA_HOME: "",
      SHELL: shell,
      TERM: "dumb",
      TERMINAL: emulator(types),
    };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value || undefined);

    const capture = await startCalmCapture();
    await openTerminal(capture.target, folder);
    const result = path.join(folder, "result");
    await expect
      .poll(() => existsSync(result) && readFileSync(result, "utf8"), { timeout: 30_000 })
      .toBe("kept\n");
    expect(urlsSeenBy(capture)).toEqual([`${API}/typed`]);
  },
);

test.skipIf(process.platform !== "linux" || !has("xterm") || !has("xvfb-run"))(
  "a real xterm runs the shell",
  async () => {
    const capture = await startCalmCapture();
    const shell = emulator(`curl -s ${API}/xterm`);
    const env = { PATH: process.env.PATH, TERMINAL: "xterm", SHELL: shell };
    const { command } = terminalCommand(await launchEnvironment(capture.target), folderWith(), env, "linux");
    await execa("xvfb-run", ["-a", ...command]);
    expect(urlsSeenBy(capture)).toEqual([`${API}/xterm`]);
  },
);

test("the script that macOS opens is executable", async () => {
  const folder = folderWith();
  const { command } = terminalCommand(
    { NAME: "it's set" },
    folder,
    { SHELL: emulator(`pwd; echo "$NAME"`) },
    "darwin",
  );
  expect(command.slice(0, 3)).toEqual(["open", "-a", "Terminal"]);
  expect((await execa(command[3], [])).stdout).toContain(`${folder}\nit's set`);
});

test.skipIf(!has("pwsh"))("PowerShell understands the command for Windows", async () => {
  const { command, env } = terminalCommand({ NAME: `it's "set"` }, "C:\\app", {}, "win32");
  const script = Buffer.from(command.at(-1), "base64").toString("utf16le");
  expect((await execa("pwsh", ["-c", `${script}; $env:NAME`], { env })).stdout).toContain(`it's "set"`);
});

test("having no terminal program is said plainly", () => {
  expect(() => terminalCommand({}, "/", { PATH: folderWith() }, "linux")).toThrow(
    "Found no terminal program",
  );
});
