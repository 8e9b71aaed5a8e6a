import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { defaultShell, formatEnvironment } from "../../../electron/engine/launch/shells";
import { has } from "../../support/requirements";

const AWKWARD = {
  QUOTES: `--require "/home/o'brien/it’s here/hook.cjs"`,
  SYMBOLS: "$HOME `id` $(id) !x * a|b&c;d \\n \\",
  UNICODE: "Zoë 日本",
};

for (const [shell, program] of [
  ["bash", "bash"],
  ["zsh", "zsh"],
  ["fish", "fish"],
  ["powershell", "pwsh"],
] as const) {
  test.skipIf(!has(program))(`${shell} reads back exactly the values given`, () => {
    const script = `${formatEnvironment(AWKWARD, shell)}node -p 'JSON.stringify(process.env)'`;
    const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    expect(JSON.parse(execFileSync(program, ["-c", script], { encoding: "utf8", env }))).toMatchObject(
      AWKWARD,
    );
  });
}

test("cmd's special characters are escaped outside quotes only", () => {
  expect(formatEnvironment({ A: String.raw`x=a|b y="C:\R&D (old)\t.jks"`, B: "" }, "cmd")).toBe(
    String.raw`set A=x=a^|b y="C:\R&D (old)\t.jks"` + "\nset B=\n",
  );
});

test.each([
  [{ SHELL: "/usr/bin/fish" }, "linux", "fish"],
  [{ SHELL: "/opt/pwsh" }, "darwin", "powershell"],
  [{ SHELL: "/bin/dash" }, "linux", "bash"],
  [{ SHELL: String.raw`C:\Git\bin\bash.exe` }, "win32", "bash"],
  [{}, "win32", "powershell"],
] as const)("the default shell for %j on %s is %s", (env, platform, shell) => {
  expect(defaultShell(env, platform)).toBe(shell);
});
