import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { runCli, scratchFolder } from "../support/cli";
import { harEntry, harText, hastyCall, importEntries, scratchFile } from "../support/har";

test("judges a HAR, writes every report and leaves no session behind", async () => {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  const names = ["r.har", "r.html", "r.json", "r.md", "r.xml"];
  const args = [
    "report",
    scratchFile(harText(hastyCall())),
    "--json",
    ...names.flatMap((name) => ["--report", name]),
  ];
  const { exitCode, stdout } = await runCli(args, { cwd, env: { RETRYSCOPE_HOME: home, TMPDIR: home } });
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toEqual(JSON.parse(readFileSync(path.join(cwd, "r.json"), "utf8")));
  expect(readdirSync(cwd).sort()).toEqual(names);
  expect(readdirSync(home).filter((name) => /session|retryscope/.test(name))).toEqual([]);
});

test("judges a stored session", async () => {
  const { file } = await importEntries(hastyCall());
  expect(await runCli(["report", file, "--fail-on", "never"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("FAIL"),
  });
});

test("exits with 3 when nothing was throttled, and with 2 for a broken file", async () => {
  expect((await runCli(["report", scratchFile(harText([harEntry(0)]))])).exitCode).toBe(3);
  expect(await runCli(["report", scratchFile("{\n  oops")])).toMatchObject({
    exitCode: 2,
    stderr: "retryscope: Cannot read traffic.har: invalid JSON at line 2, column 3",
  });
});

test("will not write a report over its own input", async () => {
  const text = harText(hastyCall());
  const file = scratchFile(text);
  expect((await runCli(["report", file, "--report", file])).exitCode).toBe(2);
  expect(readFileSync(file, "utf8")).toBe(text);
});
