import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { execa } from "execa";
import { has } from "../support/requirements";
import { expectSoon } from "../support/window";
import { expect, test } from "./support/fixtures";
import { API } from "./support/ui";

/** Prints its folder and the id of a detached child that never ends. */
const PARENT = `
const { pid } = require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true });
console.log("child", pid, "in", process.cwd());
setInterval(() => {}, 1000);`;

async function startParent(ui, write) {
  const folder = dirname(write("my app/parent.cjs", PARENT));
  await ui.app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
  }, folder);
  await ui.button("Browse").click();
  await expect(ui.page.getByLabel("Folder")).toHaveValue(folder);
  await ui.page.getByLabel("Command", { exact: true }).fill("node parent.cjs");
  await ui.button("Run").click();
  await expectSoon(ui.output).toContainText(/child \d+ in .*my app/);
  const pid = /child (\d+)/.exec(await ui.output.innerText())![1]!;
  // An orphan that has ended stays a zombie where nothing reaps it, as in some containers.
  const isRunning = async () => /^[^Z]/.test((await execa({ reject: false })`ps -o stat= -p ${pid}`).stdout);
  expect(await isRunning()).toBe(true);
  return { folder, isRunning };
}

test.describe("on a POSIX system", () => {
  test.skip(process.platform === "win32");

  test("a command runs in its folder, and Stop ends all that it started", async ({ ui, write }) => {
    const { isRunning } = await startParent(ui, write);
    await ui.button("Stop command").click();
    await expect(ui.button("Run again")).toBeVisible();
    expect(await isRunning()).toBe(false);
  });

  test("closing the window ends a command, which the next start remembers", async ({ ui, launch, write }) => {
    const { folder, isRunning } = await startParent(ui, write);
    await ui.app.close();
    expect(await isRunning()).toBe(false);
    const { page } = await launch();
    await expect(page.getByLabel("Command", { exact: true })).toHaveValue("node parent.cjs");
    await expect(page.getByLabel("Folder")).toHaveValue(folder);
  });

  test("the copied variables connect a shell, and the saved CA is the proxy's", async ({ ui }) => {
    await ui.page.getByRole("combobox", { name: "Shell" }).selectOption("bash");
    const variables = await ui.copied(() => ui.button("Copy variables").click());
    const ca = await ui.saved("ca.pem", () => ui.button("Save the CA").click());
    expect(ca).toBe(readFileSync((await ui.proxy()).caFile, "utf8"));
    const { stdout } = await execa("bash", ["-c", `${variables}\ncurl -s ${API}/v1/models`]);
    expect(stdout).toContain("gpt-4o");
    await ui.expectCounts("1 request");
  });

  test("a client that rejects the certificate is named, with the remedy", async ({ ui }) => {
    const { proxy } = await ui.startCapture();
    await expect(ui.page.getByRole("heading", { name: "No traffic yet" })).toBeVisible();
    await execa({ reject: false })`curl --noproxy ${""} --proxy ${proxy} ${API}`;
    const notice = ui.page.getByRole("listitem").filter({ hasText: "api.openai.com" });
    await expect(notice).toContainText("rejected Retryscope's certificate");
    await expect(ui.button("Save the CA", notice)).toBeVisible();
  });
});

test("a terminal opens with the variables set", async ({ launch, write }) => {
  test.skip(process.platform !== "linux" || !has("xterm"));
  const shell = write("shell", `#!/bin/sh\ncurl -s ${API}/v1/from-the-terminal\n`);
  const ui = await launch({ env: { TERMINAL: "xterm", SHELL: shell } });
  await ui.button("Open a terminal").click();
  await expect(ui.rows("Calls")).toHaveText([/from-the-terminal/]);
});

test("a browser opens that trusts the proxy", async ({ launch, write }) => {
  test.skip(process.platform !== "linux" || !has("chromium"));
  // Chromium itself, on a watched URL in place of the start page.
  const browser = write("browser", `#!/bin/bash\nexec chromium "\${@:1:$#-1}" ${API}/v1/from-the-browser\n`);
  const ui = await launch({ env: { CHROME_PATH: browser } });
  await ui.button("Open a browser").click();
  await expectSoon(ui.rows("Calls").first()).toContainText("from-the-browser");
  await ui.button("Stop command").click();
  await expect(ui.button(/^Browser exit/)).toBeVisible();
});

test("a mistyped folder or command says what is wrong", async ({ ui }) => {
  await ui.page.getByLabel("Command", { exact: true }).fill("no-such-program");
  await ui.page.getByLabel("Folder").fill("no-such-folder");
  await ui.button("Run").click();
  await expect(ui.alert(/There is no folder .*no-such-folder/)).toBeVisible();
  await ui.page.getByLabel("Folder").clear();
  await ui.button("Run").click();
  await expect(ui.output).toContainText(/no-such-program.*not (found|recognized)/);
});

test("one click watches a host that was passed over, or picks its preset", async ({ ui }) => {
  await ui.startCapture();
  for (const [url, remedy] of [
    ["https://api.example.test/items", "Watch this host"],
    ["https://api.github.com/user", "Use GitHub"],
  ] as const) {
    await expect(ui.send(url)).rejects.toThrow("CONNECT answered");
    await ui.button(remedy).click();
    await ui.settled();
    expect(await ui.send(url)).toBe(200);
  }
  await ui.expectCounts("2 requests");
  await expect(ui.page.getByText("was not inspected")).toBeHidden();
});

test("the set-up check reaches the proxy from Node", async ({ launch }) => {
  // Leaves out the runtimes that take minutes to compile their first probe.
  const ui = await launch({ env: { PATH: dirname(process.execPath) } });
  await ui.button("Check the set-up").click();
  await expectSoon(ui.dialog.getByRole("row", { name: /Node fetch/ })).toContainText("reached the proxy");
});
