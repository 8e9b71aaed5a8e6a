import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa, type ResultPromise } from "execa";
import which from "which";
import { root } from "../../scripts/setup/project.js";
import { has } from "../support/requirements";
import { CLIENT, expectSoon, printed, runDemo } from "../support/window";
import { expect, test as base } from "./support/fixtures";
import { hastyHar } from "./support/traffic";
import { Ui } from "./support/ui";

const CLI = join(root, "out/main/cli.js");
const START = join(root, "scripts/start.js");

/** `open` runs a script that serves the UI, and opens the link that it prints. */
const test = base.extend({
  open: async ({ page, home, watch }, provide) => {
    let server: ResultPromise | undefined;
    watch(page);
    await provide(async (args: string[], env = {}) => {
      server = execa(process.execPath, args, { env: { RETRYSCOPE_HOME: home, ...env }, reject: false });
      const said = await printed(server.stdout, /[^]*http:\S+(?=\s)/);
      const url = said.split(" ").at(-1)!;
      await page.goto(url);
      return { ui: new Ui(page, home), server, said, url };
    });
    server?.kill();
    await server;
  },
});

test.skip(!has("chromium"));
test.use({ launchOptions: { executablePath: which.sync("chromium", { nothrow: true }) ?? undefined } });

test("`retryscope web` captures, judges, downloads a report and opens a HAR file", async ({
  open,
  write,
}) => {
  const { ui } = await open([CLI, "web"]);
  await ui.slider.press("End");
  await ui.runCommand(`node "${CLIENT}" hasty`);
  await expectSoon(ui.output).toContainText("statuses 429 429");
  await expect.poll(() => ui.timelinePixels("--violation")).toBeGreaterThan(50);

  expect(ui.page.url()).not.toContain("token");
  await ui.page.reload();
  await ui.expectCounts("2 requests", "1 violation");
  const download = ui.page.waitForEvent("download");
  await ui.button("Export report").click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("early-retry");

  await ui.openFile(write("incident.har", hastyHar()));
  await ui.expectCounts("1 throttled", "1 violation");
});

test("the page says when it lacks its token, and when the server is gone", async ({
  open,
  context,
  home,
}) => {
  const { ui, server, url } = await open([CLI, "web"]);
  const tokenless = new Ui(await context.newPage(), home);
  await tokenless.page.goto(new URL(url).origin);
  await expect(tokenless.alert("This page needs its token")).toBeVisible();
  await expect(tokenless.preset).toBeHidden();

  await expect(ui.preset).toBeVisible();
  server.kill();
  await expect(ui.alert("Retryscope is not answering")).toBeVisible();
});

test.describe("on Linux", () => {
  test.skip(process.platform !== "linux");

  test("`npm start` with no display says so, and serves the demo", async ({ open }) => {
    const { ui, said } = await open([START], { DISPLAY: "", WAYLAND_DISPLAY: "" });
    expect(said).toMatch(/^There is no display, so .*browser/);
    await runDemo(ui.page);
  });

  test("with no Electron, or one that cannot start, the UI is served too", async ({
    open,
    write,
    folder,
  }) => {
    const env = { ELECTRON_OVERRIDE_DIST_PATH: folder };
    const missing = await open([CLI], env);
    expect(missing.said).toMatch(/^There is no Electron runtime, so /);
    await expect(missing.ui.preset).toBeVisible();
    missing.server.kill();
    await missing.server;

    write("electron", "#!/bin/sh\nexit 127\n");
    const broken = await open([START], env);
    expect(broken.said).toMatch(/^Electron could not start, so /);
    await expect(broken.ui.preset).toBeVisible();
  });
});
