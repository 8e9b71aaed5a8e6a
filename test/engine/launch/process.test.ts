import path from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../../electron/core/user-error";
import { launch } from "../../../electron/engine/launch/process";
import { folderWith, isRunning, runThrough, startCalmCapture } from "./support";

test("a string runs in the shell, in the chosen folder, with both outputs", async () => {
  const folder = folderWith({ "note.txt": "héllo\n" });
  const { code, output } = await runThrough(
    await startCalmCapture(),
    "cat note.txt && echo oops >&2; exit 7",
    { folder },
  );
  expect(code).toBe(7);
  expect(output.split("\n").toSorted()).toEqual(["", "héllo", "oops"]);
});

test("arguments are passed as they are", async () => {
  const { output } = await runThrough(await startCalmCapture(), ["printf", "%s|", "$HOME", "a b", "*"]);
  expect(output).toBe("$HOME|a b|*|");
});

test("death by a signal gives the shell's exit code", async () => {
  expect(await runThrough(await startCalmCapture(), "kill -TERM $$")).toMatchObject({ code: 143 });
});

test.each([
  [["no-such-program"], {}, "Command not found: no-such-program"],
  [["npm test"], {}, "separate words"],
  [[path.join(folderWith({ plain: "" }), "plain")], {}, "not an executable file"],
  [["true"], { folder: "/no/such/folder" }, "The folder /no/such/folder does not exist"],
  [["true"], { folder: path.join(import.meta.filename, "below") }, "does not exist"],
  [[], {}, "Give a command"],
  ["  ", {}, "Give a command"],
])("%j with %j is refused in plain words", async (command, options, message) => {
  const failure = runThrough(await startCalmCapture(), command, options);
  await expect(failure).rejects.toThrow(UserError);
  await expect(failure).rejects.toThrow(message);
});

test("a daemon and a background job end with the command", async () => {
  const daemon = `const c = require("child_process").spawn("sleep", ["300"], { detached: true, stdio: "ignore" }); c.unref(); c.pid + ""`;
  const { output } = await runThrough(
    await startCalmCapture(),
    `node -p '${daemon}'; env -i sleep 300 & echo $!`,
  );
  const pids = output.trim().split("\n").map(Number);
  expect(pids).toEqual([expect.toSatisfy(Number.isInteger), expect.toSatisfy(Number.isInteger)]);
  expect(pids.filter(isRunning)).toEqual([]);
});

test("stop ends a tree that ignores SIGTERM, and spares another launch", async () => {
  const { target } = await startCalmCapture();
  async function start(command) {
    let output = "";
    const launched = await launch(target, { command, onOutput: (text) => (output += text) });
    await expect.poll(() => output, { timeout: 20_000 }).toContain("\n");
    return { ...launched, pid: Number(output) };
  }
  const stubborn = await start(`trap "" TERM; sleep 300 & echo $!; wait`);
  const other = await start(`sleep 300 & echo $!; wait`);

  await stubborn.stop();
  expect(await stubborn.exited).toBe(137);
  expect([isRunning(stubborn.pid), isRunning(other.pid)]).toEqual([false, true]);
  await other.stop();
  expect(isRunning(other.pid)).toBe(false);
});
