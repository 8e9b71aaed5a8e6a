import { once } from "node:events";
import { execa } from "execa";
import { root } from "../../scripts/setup/project.js";
import { exchange } from "../support/raw-client";
import { ELECTRON, WINDOW_FLAGS } from "../support/window";
import { expect, test } from "./support/fixtures";
import { hastyHar } from "./support/traffic";
import { API } from "./support/ui";

test("the capture goes on through a reload and a crash of the page", async ({ ui }) => {
  const via = await ui.startCapture();
  await ui.sendThrottled("/v1/models");
  await ui.page.reload();
  await ui.send("/v1/models");
  await ui.expectCounts("2 requests", "1 violation");

  await ui.app.evaluate(({ webContents }) => {
    const contents = webContents.getAllWebContents()[0];
    const gone = new Promise((resolve) => contents.once("render-process-gone", () => resolve(true)));
    process.kill(contents.getOSProcessId(), "SIGKILL");
    return gone;
  });
  expect((await exchange(`${API}/v1/models`, via)).status).toBe(429);
  // Playwright gives up a page that has crashed, so the new one is read through Electron.
  const text = () =>
    ui.app.evaluate(({ webContents }) => {
      const contents = webContents.getAllWebContents()[0];
      return contents.isCrashed() ? "" : contents.executeJavaScript("document.body.textContent");
    });
  await expect.poll(text).toMatch(/Stop capture.*3 requests.*2 violations/);
});

test("a second instance hands its file to the first, whose capture goes on", async ({ ui, home, write }) => {
  await ui.startCapture();
  const args = [root, ...WINDOW_FLAGS, write("incident.har", hastyHar())];
  const { stdout } = await execa(ELECTRON, args, { env: { RETRYSCOPE_HOME: home } });
  expect(stdout).toContain("already open");
  await ui.expectCounts("2 requests", "1 violation");
  expect(await ui.send("/v1/models")).toBe(200);
  await ui.button("Back to the live capture").click();
  await ui.expectCounts("1 request");
});

test("when its folders cannot be written, it opens, says so and goes on judging", async ({
  launch,
  write,
  folder,
}) => {
  // Unlike permissions, a file in a folder's place stops root too.
  for (const name of ["sessions", "window"]) write(`home/${name}`, "");
  const ui = await launch({ env: { TMPDIR: folder } });
  await ui.startCapture();
  await expect(ui.alert("This session is not being saved")).toBeVisible();
  await ui.sendThrottled("/v1/models");
  await ui.send("/v1/models");
  await ui.expectCounts("1 violation");
  expect(await ui.saved("report.html", () => ui.button("Export report").click())).toContain("early-retry");
});

test("Ctrl+C in the terminal ends the session in good order", async ({ ui: first, launch }) => {
  test.skip(process.platform === "win32");
  await first.startCapture();
  await first.sendThrottled("/v1/models");
  await first.send("/v1/models");
  const closed = once(first.app, "close");
  // The terminal signals the whole process group, and the `retryscope` command adds its own signal.
  const pid = await first.app.evaluate(() => process.pid);
  process.kill(-first.app.process().pid!, "SIGINT");
  process.kill(pid, "SIGTERM");
  await closed;
  const ui = await launch();
  await ui.tab("Sessions").click();
  await expect(ui.page.getByRole("row", { name: /Fail/ })).toBeVisible();
});

test("damaged settings and placement do not stop a start", async ({ launch, write, home }) => {
  write("home/preferences.json", "{");
  write("home/window/placement.json", "{");
  const ui = await launch();
  await expect(ui.alert(home)).toContainText("The saved settings were damaged");
  await expect(ui.button("Run demo")).toBeEnabled();
});
