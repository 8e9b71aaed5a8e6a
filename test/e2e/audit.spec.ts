import { CLIENT, expectSoon } from "../support/window";
import { expect, test } from "./support/fixtures";

async function audit(ui, command: string, scenarios: string[]) {
  await ui.tab("Audit").click();
  await ui.button("Choose none").click();
  for (const id of scenarios) await ui.page.getByRole("checkbox", { name: new RegExp(`^${id}`) }).check();
  await ui.page.getByLabel("Command", { exact: true }).fill(command);
  await ui.button("Run audit").click();
  return ui.page.getByRole("region", { name: "Scorecard" });
}

test("an audit grades each scenario, names the cause and keeps the run", async ({ ui }) => {
  // This client reads the wait as a number, so it waits for seconds and not for a date.
  const scorecard = await audit(ui, `node "${CLIENT}"`, ["seconds", "http-date"]);
  await expectSoon(scorecard.getByRole("status")).toContainText("1 failed, 1 passed");
  await expect(scorecard.getByText("Likely cause")).toBeVisible();
  await expect(ui.page.getByRole("region", { name: "Summary" })).toBeHidden();

  const saved = JSON.parse(await ui.saved("audit.json", () => ui.button("Save scorecard").click()));
  expect(saved.scenarios).toMatchObject([
    { id: "seconds", verdict: "pass" },
    { id: "http-date", verdict: "fail" },
  ]);
  await ui
    .button(/^Inspect/)
    .first()
    .click();
  await ui.expectCounts("1 violation");
});

test("an audit shows its progress, and can be stopped", async ({ ui }) => {
  const scorecard = await audit(ui, 'node -e "setInterval(() => {}, 1000)"', ["seconds"]);
  await expect(scorecard.getByRole("status")).toContainText("0 of 1 done");
  await ui.button("Stop audit").click();
  await expect(scorecard.getByRole("status")).toContainText("Stopped");
  await expect(ui.button("Run audit")).toBeEnabled();
});
