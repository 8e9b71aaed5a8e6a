import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { hastyHar, mixedHar, patientHar } from "./support/traffic";

test("a session outlives a restart, looks as it did, and can be renamed and deleted", async ({
  ui: first,
  launch,
  home,
}) => {
  await first.startCapture();
  await first.sendThrottled("/v1/models");
  await first.send("/v1/models");
  await first.stopCapture();
  await first.expectCounts("2 requests", "1 violation");
  const lanes = await first.rows("Calls").allInnerTexts();
  await first.app.close();

  const ui = await launch();
  await ui.tab("Sessions").click();
  const row = ui.page.getByRole("row", { name: /Fail/ });
  await expect(row).toContainText(/\d kB/);
  await ui.button(/^Rename/, row).click();
  await ui.page.getByRole("textbox", { name: "Name" }).fill("Before the fix");
  await ui.page.keyboard.press("Enter");
  await ui.button("Before the fix").click();
  await ui.expectCounts("2 requests", "1 violation");
  await expect.poll(() => ui.rows("Calls").allInnerTexts()).toEqual(lanes);

  await ui.tab("Sessions").click();
  await ui.button("Delete Before the fix").click();
  await ui.button("Delete for good").click();
  await expect(ui.page.getByText("No sessions yet")).toBeVisible();
  expect(readdirSync(join(home, "sessions"))).toEqual([]);
});

test("comparing two sessions shows the finding that a fix removed", async ({ ui }) => {
  await ui.startCapture();
  await ui.sendThrottled("/v1/models");
  await ui.send("/v1/models");
  await ui.button("Clear").click();
  await ui.expectCounts("0 requests");
  await ui.sendThrottled("/v1/models");
  await ui.stopCapture();
  await ui.tab("Sessions").click();
  await ui.page.getByLabel("Tick all").check();
  await ui.button("Compare").click();
  await expect(ui.dialog.getByRole("region", { name: "Gone" })).toContainText(/early-retry.*models.*1 → 0/);
  await expect(ui.dialog.getByRole("region", { name: "New" })).not.toContainText("early-retry");
});

test("a HAR file is judged when dropped, chosen in the menu or named at the start", async ({
  launch,
  write,
}) => {
  const ui = await launch({ args: [write("incident.har", mixedHar())] });
  await ui.expectCounts("7 requests", "2 violations");

  const devTools = await ui.page.context().newCDPSession(ui.page);
  const data = { items: [], files: [write("dropped.har", hastyHar())], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devTools.send("Input.dispatchDragEvent", { type, x: 400, y: 400, data });
  await ui.expectCounts("2 requests", "1 violation");

  await ui.app.evaluate(
    ({ dialog }, file) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
    },
    write("saved on Windows.json", `\ufeff${patientHar().replaceAll("\n", "\r\n")}`),
  );
  await ui.menu("open");
  await ui.expectCounts("2 requests", "0 violations");
});

test("a broken HAR file is refused by place, and what was shown stays", async ({ ui, write }) => {
  await ui.openFile(write("whole.har", hastyHar()));
  await ui.expectCounts("1 violation");
  await ui.openFile(write("broken.har", hastyHar().replace('"status": 200', '"status": oops')));
  await expect(ui.alert(/broken\.har.*(line|byte|entry) \d+/)).toBeVisible();
  await ui.tab("Timeline").click();
  await ui.expectCounts("1 violation");
});

test("every report format can be exported", async ({ ui, write }) => {
  await ui.openFile(write("incident.har", hastyHar()));
  for (const format of ["html", "json", "md", "xml", "har"]) {
    await ui.button("Other formats").click();
    const item = ui.page.getByRole("menuitem", { name: new RegExp(`\\.${format}$`) }).first();
    expect(await ui.saved(`report.${format}`, () => item.click()), format).toContain("early-retry");
  }
});
