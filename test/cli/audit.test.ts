import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { XMLValidator } from "fast-xml-parser";
import { har as validateHar } from "har-validator";
import { test } from "vitest";
import { reportSchema } from "../../electron/core/report/schema";
import { runCli, scratchFolder } from "../support/cli";

const faulty = (name) => [
  process.execPath,
  path.join(import.meta.dirname, "../engine/audit/clients/faulty.mjs"),
  name,
];
const script = (code) => [process.execPath, "-e", code];
const audit = (options, command, more = {}) =>
  runCli(
    ["audit", "--offline", "--watch", "https://api.example.test/*", "--json", ...options, "--", ...command],
    more,
  );
const only = (...ids) => ids.flatMap((id) => ["--scenario", id]);

test.concurrent("prints a scorecard and writes it in every format", async ({ expect }) => {
  const cwd = scratchFolder();
  const reports = ["har", "html", "json", "md", "xml"].flatMap((format) => ["--report", `a.${format}`]);
  const command = [...faulty("fixed-delay"), "--api-key", "SECRET"];
  const { exitCode, stdout, stderr } = await audit([...only("seconds", "past-date"), ...reports], command, {
    cwd,
  });
  const read = (format) => readFileSync(path.join(cwd, `a.${format}`), "utf8");
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/\[1\/2\].*✗ fail +seconds.*✓ pass +past-date.*Cause +The client ignores.*FAIL/s);
  expect(reportSchema.parse(JSON.parse(stdout))).toEqual(JSON.parse(read("json")));
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "fail",
    repeat: expect.stringMatching(
      /^retryscope audit --scenario seconds --scenario past-date .*--offline -- /,
    ),
    scenarios: [
      { id: "seconds", verdict: "fail" },
      { id: "past-date", verdict: "pass" },
    ],
  });
  expect((await validateHar(JSON.parse(read("har")))).log.pages).toHaveLength(3);
  expect(XMLValidator.validate(read("xml"))).toBe(true);
  for (const format of ["har", "html", "json", "md", "xml"]) {
    expect(read(format)).toContain("header-ignored");
    expect(read(format)).not.toContain("SECRET");
  }
});

test.concurrent(
  "a warning fails only under --fail-on warning, and giving up is not the command's failure",
  async ({ expect }) => {
    const givesUp = script('fetch("https://api.example.test/").then(({ ok }) => process.exit(ok ? 0 : 22))');
    expect((await audit(only("seconds"), givesUp)).exitCode).toBe(0);
    expect(await audit([...only("seconds"), "--fail-on", "warning"], givesUp)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/PASS.*the warnings fail this run/s),
    });
  },
);

test.concurrent.for([
  ["run", "--failure-rate", "100"],
  ["audit", ...only("past-date")],
])("%s keeps a webhook's token out of the command that it shows and stores", async (start, { expect }) => {
  const home = scratchFolder();
  const command = script('fetch("https://hooks.slack.com/services/T1/B2/hunter2", { method: "POST" })');
  const { stdout, stderr } = await runCli([...start, "--offline", "--json", "--", ...command], {
    env: { RETRYSCOPE_HOME: home },
  });
  const folder = path.join(home, "sessions");
  const stored = readdirSync(folder).map((name) => readFileSync(path.join(folder, name), "utf8"));
  expect(JSON.parse(stdout).title).toContain("/services/T1/B2/***");
  expect([stdout, stderr, ...stored].join()).not.toContain("hunter2");
});

test.concurrent("a command that hangs is stopped and reported", async ({ expect }) => {
  const { stdout } = await audit([...only("past-date"), "--timeout", "8"], faulty("hangs-after-throttle"));
  expect(JSON.parse(stdout).scenarios).toMatchObject([{ verdict: "warn", causeId: "hung" }]);
});

test.concurrent("a command that sends nothing is run once, and is inconclusive", async ({ expect }) => {
  const { exitCode, stdout, stderr } = await audit(
    ["--jobs", "1", "--timeout", "1"],
    script("setInterval(() => {}, 1000)"),
  );
  expect(exitCode).toBe(3);
  expect(stderr).toMatch(/was stopped.*INCONCLUSIVE +No watched request/s);
  expect(JSON.parse(stdout).scenarios.flatMap(({ sessions }) => sessions)).toHaveLength(1);
});

test.concurrent("a command that fails by itself gives 4, with its output", async ({ expect }) => {
  const { exitCode, stderr } = await audit(
    only("seconds"),
    script('console.error("no key set"); process.exit(7)'),
  );
  expect(exitCode).toBe(4);
  expect(stderr).toMatch(/no key set.*exited with code 7/s);
});

test.concurrent("bad usage gives 2 and one line", async ({ expect }) => {
  expect(await audit(only("secs"), script(""))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^retryscope: unknown scenario "secs".*seconds.*$/),
  });
  expect(await audit([], ["no-such-program"])).toMatchObject({
    exitCode: 2,
    stderr: "retryscope: Command not found: no-such-program",
  });
});

test.concurrent("an interrupted audit reports what it has, and is no pass", async ({ expect }) => {
  const child = audit([...only("past-date", "long-wait"), "--thorough"], faulty("timer-overflow"));
  await once(child.stderr, "data");
  child.kill("SIGINT");
  const { exitCode, stdout } = await child;
  expect(exitCode).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "inconclusive",
    scenarios: [{ id: "past-date", verdict: "pass" }],
  });
});
