import { AxeBuilder } from "@axe-core/playwright";
import { CLIENT, expectSoon } from "../support/window";
import { expect, test } from "./support/fixtures";
import { mixedHar } from "./support/traffic";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ ui, write }) => {
    test.slow();
    async function check(view: string) {
      // Electron cannot open the second page in which axe otherwise gathers its results.
      const { violations } = await new AxeBuilder({ page: ui.page }).setLegacyMode().analyze();
      const serious = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        );
      expect.soft(serious, view).toEqual([]);
    }

    await ui.page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expect(ui.page.locator("html")).toHaveCSS("color-scheme", colorScheme);
    await check("empty");
    for (const opener of [/^Settings$/, /APIs to watch$/, /^Faults/, /^Connect$/]) {
      await ui.button(opener).click();
      await expect(ui.dialog).toBeVisible();
      await check(opener.source);
      await ui.page.keyboard.press("Escape");
      await expect(ui.dialog).toBeHidden();
    }

    await ui.openFile(write("incident.har", mixedHar()));
    await ui.button("Next violation").click();
    await expect(ui.details).toContainText("Early retry");
    for (const [tab, part] of [
      ["Timeline", "Summary"],
      ["Requests", "Request"],
      ["Findings", "Response"],
    ]) {
      await ui.tab(tab!).click();
      await ui.tab(part!).click();
      await check(tab!);
    }

    await ui.tab("Audit").click();
    await ui.button("Choose none").click();
    await ui.page.getByRole("checkbox", { name: /^seconds/ }).check();
    await ui.page.getByLabel("Command", { exact: true }).fill(`node "${CLIENT}" hasty`);
    await ui.button("Run audit").click();
    await expectSoon(ui.page.getByText("1 failed")).toBeVisible();
    await check("Audit");
    await ui.tab("Sessions").click();
    await expect(ui.page.getByLabel("Tick all")).toBeVisible();
    await check("Sessions");
  });
}
