import { writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { isRunning } from "../engine/launch/support";
import { CLI, runCli, scratchFolder } from "../support/cli";
import { has } from "../support/requirements";

const RUN = ["run", "--preset", "openai", "--offline", "--"];

/** Says its pid and its parent's, and half a second after a signal, how many of them came. */
const COUNTS_SIGNALS = `const seen = [];
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {
  if (seen.push(signal) === 1) setTimeout(() => { console.log("got " + seen + "."); process.exit(); }, 500);
});
setInterval(() => {}, 1000);
console.log("ready", process.pid, process.ppid);`;

function follow(child) {
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  onTestFinished(() => void child.kill("SIGKILL"));
  return async (pattern) => {
    await expect.poll(() => output, { timeout: 30_000 }).toMatch(pattern);
    return pattern.exec(output).slice(1);
  };
}

test("stdin and stdout pass through byte for byte", async () => {
  const input = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
  const { stdout } = await runCli([...RUN, "cat"], { input, encoding: "buffer", stripFinalNewline: false });
  expect(input.equals(stdout)).toBe(true);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s reaches a command inside a shell, once", async (signal) => {
  const child = runCli([...RUN, "sh", "-c", `trap : TERM HUP; node -e '${COUNTS_SIGNALS}'; true`]);
  await follow(child)(/ready/);
  child.kill(signal);
  const { stdout, exitCode } = await child;
  expect(stdout).toContain(`got ${signal}.`);
  expect(exitCode).toBeOneOf([3, 4]);
});

test("the command ends even when Retryscope is killed", async () => {
  const child = runCli([...RUN, "node", "-e", COUNTS_SIGNALS]);
  const [pid] = await follow(child)(/ready (\d+) /);
  child.kill("SIGKILL");
  await expect.poll(() => isRunning(Number(pid)), { timeout: 30_000 }).toBe(false);
});

describe.skipIf(process.platform !== "linux" || !has("script"))("in a terminal", () => {
  function inTerminal(program, source) {
    const folder = scratchFolder();
    writeFileSync(path.join(folder, "app"), source);
    const command = `exec node '${CLI}' ${RUN.join(" ")} ${program} app`;
    const env = { RETRYSCOPE_HOME: folder, SHELL: "/bin/sh", NO_COLOR: "1" };
    const child = execa("script", ["-qec", command, "/dev/null"], { cwd: folder, env, reject: false });
    return { keyboard: child.stdin, sees: follow(child) };
  }

  test("the command can prompt", async () => {
    const { keyboard, sees } = inTerminal(
      "sh",
      `test -t 0 && test -t 1 && echo "name?" && read name < /dev/tty && echo "hi $name."`,
    );
    await sees(/name\?/);
    keyboard.write("Ada\n");
    expect(await sees(/hi (.*)\./)).toEqual(["Ada"]);
  });

  test("Ctrl+C arrives once, and the verdict is still printed", async () => {
    const { keyboard, sees } = inTerminal("node", COUNTS_SIGNALS);
    await sees(/ready/);
    keyboard.write("\x03");
    expect(await sees(/got (.*)\.[^]*inconclusive/i)).toEqual(["SIGINT"]);
  });

  test("a SIGINT sent to Retryscope alone is passed on", async () => {
    const { sees } = inTerminal("node", COUNTS_SIGNALS);
    const [retryscope] = await sees(/ready \d+ (\d+)\s/);
    process.kill(Number(retryscope), "SIGINT");
    expect(await sees(/got (.*)\./)).toEqual(["SIGINT"]);
  });
});
