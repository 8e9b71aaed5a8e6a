import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { execa } from "execa";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { binOf, root } from "../../scripts/setup/project.js";
import {
  CLIENT,
  expectSoon,
  expectViolation,
  printed,
  runDemo,
  RUNTIME,
  WINDOW_FLAGS,
} from "../support/window";
import { canOpenWindow, outside } from "./outside";

const { folder, within } = outside();
const app = join(folder, "linux-unpacked");

/** A fuse shuts out the Node inspector that Playwright's Electron driver needs, so this attaches to the page. */
async function openApp(name) {
  const { cwd, env } = within(name);
  const child = execa(
    join(app, "retryscope"),
    [...WINDOW_FLAGS, "--remote-debugging-port=0", "--inspect=127.0.0.1:0"],
    {
      cwd,
      env: { ...env, RETRYSCOPE_HOME: join(cwd, "home") },
      extendEnv: false,
      reject: false,
    },
  );
  const close = () => {
    child.kill();
    return child;
  };
  onTestFinished(async () => {
    await close();
  });
  const browser = await chromium.connectOverCDP(await printed(child.stderr, /ws:\S+\/devtools\/\S+(?=\s)/));
  const context = browser.contexts()[0]!;
  return { page: context.pages()[0] ?? (await context.waitForEvent("page")), close };
}

describe.skipIf(process.platform !== "linux" || !canOpenWindow)("the packaged Linux app", () => {
  beforeAll(async () => {
    const version = readFileSync(join(RUNTIME, "version"), "utf8").trim();
    await execa(
      process.execPath,
      [
        binOf("electron-builder"),
        "--linux",
        "dir",
        `-c.electronDist=${RUNTIME}`,
        `-c.electronVersion=${version}`,
        `-c.directories.output=${folder}`,
      ],
      { cwd: root },
    );
  });

  test("carries its licence notices", () => {
    const notices = [
      "LICENSES.chromium.html",
      "resources/licenses/third-party-engine.md",
      "resources/licenses/third-party-window.md",
    ];
    expect(notices.filter((file) => !existsSync(join(app, file)))).toEqual([]);
  });

  test("runs the demo, and opens no inspector when asked to", async () => {
    const { page, close } = await openApp("demo");
    await runDemo(page);
    expect((await close()).stderr).not.toContain("Debugger listening");
  });

  test("launches a Node command and catches its early retry", async () => {
    const { page } = await openApp("command");
    await page.getByRole("combobox", { name: "Preset" }).selectOption({ label: "OpenAI" });
    await page.getByLabel("Offline").check();
    await page.getByRole("slider", { name: "Failure rate" }).press("End");
    const command = page.getByLabel("Command", { exact: true });
    await command.fill(`node "${CLIENT}" hasty`);
    await command.press("Enter");
    await expectViolation(page);
    await expectSoon(page.getByText("statuses 429 429")).toBeAttached();
  });
});
