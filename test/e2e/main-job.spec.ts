import { join } from "node:path";
import { CLIENT, expectSoon, runDemo } from "../support/window";
import { expect, test } from "./support/fixtures";

const SDK = join(import.meta.dirname, "clients/openai-sdk.js");

test.use({
  settings: { presets: ["github"], offline: false, failureRate: null, retryAfter: null, limit: null },
});

test("throttles OpenAI calls, draws the early retry, follows the slider and exports the violation", async ({
  ui,
}) => {
  await ui.preset.selectOption({ label: "OpenAI" });
  await ui.page.getByRole("checkbox", { name: "Offline" }).check();
  await ui.setFailureRate(0);
  const { proxy } = await ui.startCapture();

  await test.step("the official SDK waits as asked", async () => {
    await ui.button("Throttle next").click();
    await ui.runCommand(`node "${SDK}"`);
    await expectSoon(ui.output).toContainText("Hello from Retryscope.");
    await ui.expectCounts("2 requests", "1 throttled", "0 violations");
    await expect(ui.rows("Calls")).toHaveText([/chat\/completions.*429, then 200.*asked 2 s, waited/]);
    await expect.poll(() => ui.timelinePixels("--wait")).toBeGreaterThan(100);
    expect(await ui.timelinePixels("--violation")).toBe(0);
  });

  await test.step("a hasty client is caught", async () => {
    await ui.button("Throttle next").click();
    await ui.runCommand(`node "${CLIENT}" hasty`);
    await expectSoon(ui.output).toContainText("statuses 429 429");
    await ui.expectCounts("4 requests", "1 violation");
    await expect.poll(() => ui.timelinePixels("--violation")).toBeGreaterThan(50);
  });

  await test.step("the slider acts on the next request", async () => {
    const statuses = (name: string) =>
      Promise.all(
        [1, 2, 3, 4, 5].map((n) => ui.send(`/v1/${name}/${n}`, { headers: ["Authorization", name] })),
      );
    await ui.slider.press("End");
    await ui.settled();
    expect(await statuses("all")).toEqual(Array(5).fill(429));
    await ui.slider.press("Home");
    await ui.settled();
    expect(await statuses("none")).toEqual(Array(5).fill(200));
    await ui.expectCounts("14 requests", "8 throttled");
    expect((await ui.proxy()).proxy).toBe(proxy);
  });

  await test.step("the report names the violation", async () => {
    const exportReport = () => ui.button("Export report").click();
    const html = await ui.saved("report.html", exportReport);
    expect(html).toContain("early-retry");
    expect(html).toContain("1 violation");
    const report = JSON.parse(await ui.saved("report.json", exportReport));
    expect(report.verdict).toBe("fail");
    expect(report.findings.filter(({ severity }) => severity === "violation")).toMatchObject([
      { rule: "early-retry", url: "https://api.openai.com/v1/models" },
    ]);
  });
});

test("the demo needs no set-up, ends by itself and leaves the settings alone", async ({ ui }) => {
  await runDemo(ui.page);
  await expect.poll(() => ui.timelinePixels("--violation")).toBeGreaterThan(50);
  await expectSoon(ui.button("Start capture")).toBeVisible();
  await expect(ui.button("Patient client exit 0")).toBeVisible();
  await expect(ui.button("Hasty client exit 0")).toBeVisible();
  await expect(ui.page.getByRole("checkbox", { name: "Offline" })).not.toBeChecked();
});
