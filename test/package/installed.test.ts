import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { _electron, chromium } from "@playwright/test";
import { execa } from "execa";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { binOf, root } from "../../scripts/setup/project.js";
import { has } from "../support/requirements";
import { CLIENT, ELECTRON, printed, runDemo, RUNTIME, WINDOW_FLAGS } from "../support/window";
import { canOpenWindow, outside } from "./outside";

const { within } = outside();

async function tarball() {
  const { cwd } = within("tarball");
  await execa("npm", ["pack", "--pack-destination", cwd], { cwd: root });
  return join(cwd, readdirSync(cwd)[0]!);
}

/** A repository of the working tree, with nothing built or installed. */
async function gitUrl() {
  const repository = within("repository");
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
  });
  for (const file of stdout.split("\0")) {
    if (file !== "" && existsSync(join(root, file))) cpSync(join(root, file), join(repository.cwd, file));
  }
  await execa(repository)`git init`;
  await execa(repository)`git add .`;
  await execa(repository)`git -c user.name=test -c user.email= -c commit.gpgsign=false commit -m test`;
  return `git+${pathToFileURL(repository.cwd).href}`;
}

describe.each([
  ["a tarball", tarball],
  ["a git URL", gitUrl],
])("installed from %s", (name, source) => {
  const project = within(`project from ${name}`);
  const installed = join(project.cwd, "node_modules/retryscope");
  const run = execa({ ...project, preferLocal: true, reject: false });

  beforeAll(async () => {
    writeFileSync(join(project.cwd, "package.json"), '{"type": "module"}');
    cpSync(CLIENT, join(project.cwd, "client.js"));
    await execa("npm", ["install", "--prefer-offline", await source()], project);
  });

  test("brings no Electron, nor any other package", () => {
    const packages = readdirSync(join(project.cwd, "node_modules")).filter((entry) => !entry.startsWith("."));
    expect(packages).toEqual(["retryscope"]);
    expect(existsSync(join(installed, "node_modules"))).toBe(false);
  });

  test("carries the licences of what it bundles", () => {
    expect(readFileSync(join(installed, "out/main/third-party-licenses.md"), "utf8")).toMatch(
      /## mockttp[^#]+Apache License/,
    );
    expect(readFileSync(join(installed, "out/renderer/third-party-licenses.md"), "utf8")).toMatch(
      /## react-dom[^#]+MIT License/,
    );
  });

  test.each([
    ["hasty", 1, "fail"],
    ["patient", 0, "pass"],
  ])("the CLI judges a %s client", async (manner, code, verdict) => {
    const options = "--preset openai --offline --failure-rate 100 --max-faults 1 --report report.json".split(
      " ",
    );
    const { exitCode, stderr } = await run`retryscope run ${options} -- node client.js ${manner}`;
    expect(exitCode, stderr).toBe(code);
    expect(JSON.parse(readFileSync(join(project.cwd, "report.json"), "utf8")).verdict).toBe(verdict);
  });

  test("the library is typed, and judges a client", async () => {
    writeFileSync(
      join(project.cwd, "use.ts"),
      `import { startCapture, type Finding } from "retryscope";
       // @ts-expect-error: a rate is a number
       export const mistyped = () => startCapture({ failureRate: "high" });
       const capture = await startCapture({ presets: ["openai"], offline: true, failureRate: 100, maxFaults: 1 });
       await capture.run(["node", "client.js", "hasty"]);
       const findings: Finding[] = (await capture.stop()).findings;
       console.log(findings[0]?.rule);`,
    );
    const tsc = binOf("typescript", "tsc");
    const compiled = await run`node ${tsc} --strict --module nodenext --skipLibCheck false use.ts`;
    expect(compiled.exitCode, compiled.stdout).toBe(0);
    expect(await run`node use.js`).toMatchObject({ exitCode: 0, stdout: "early-retry", stderr: "" });
  });

  test.skipIf(!has("chromium"))("without Electron, the UI opens in a browser and runs the demo", async () => {
    const server = run`retryscope`;
    onTestFinished(async () => {
      server.kill();
      await server;
    });
    const url = await printed(server.stdout, /http:\S+(?=\s)/);
    const browser = await chromium.launch({ executablePath: which.sync("chromium") });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url);
    await runDemo(page);
  });

  test.skipIf(!canOpenWindow)("with Electron, the window opens and runs the demo", async () => {
    const app = await _electron.launch({
      executablePath: ELECTRON,
      args: [installed, ...WINDOW_FLAGS],
      env: project.env,
    });
    onTestFinished(() => app.close());
    await runDemo(await app.firstWindow());

    // Only Electron, started by the command on the same app, can find that out.
    const env = { ...project.env, ELECTRON_OVERRIDE_DIST_PATH: RUNTIME };
    expect((await run({ env })`retryscope`).stdout).toContain("already open");
  });
});
