import { once } from "node:events";
import { connectHttp2 } from "../support/raw-client";
import { expect, test } from "./support/fixtures";
import { API } from "./support/ui";

test("the switch and the slider keep a connection open", async ({ ui }) => {
  const connection = await connectHttp2(API, await ui.startCapture());
  const status = async (path: string) => {
    const [headers] = await once(connection.request({ ":path": path }).resume(), "response");
    return headers[":status"];
  };
  expect(await status("/v1/a")).toBe(200);
  await ui.setFailureRate(100);
  expect(await status("/v1/b")).toBe(429);
  await ui.page.getByRole("switch", { name: "Inject failures" }).uncheck();
  await ui.settled();
  expect(await status("/v1/c")).toBe(200);
  connection.destroy();
});

test("a chosen fault and wait shape the next throttle, which counts down", async ({ ui }) => {
  await ui.startCapture();
  await ui.button(/^Faults/).click();
  await ui.dialog.getByLabel("Wait, in seconds").fill("soon");
  await ui.page.keyboard.press("Enter");
  await expect(ui.dialog).toContainText("Expected a number");
  await ui.dialog.getByLabel("Wait, in seconds").fill("55");
  await ui.page.keyboard.press("Enter");
  await ui.dialog.getByRole("checkbox", { name: /^token-limit/ }).check();
  await ui.dialog.getByRole("checkbox", { name: /^rate-limit/ }).uncheck();
  await ui.page.keyboard.press("Escape");
  await ui.setFailureRate(100);
  expect(await ui.send("/v1/models")).toBe(429);

  await ui.expectCounts("1 waiting");
  const secondsLeft = async () => Number(/([\d.]+) s left/.exec(await ui.rows("Calls").innerText())?.[1]);
  const atFirst = await secondsLeft();
  expect(atFirst).toBeLessThanOrEqual(55);
  await expect.poll(secondsLeft).toBeLessThan(atFirst);
  await ui.rows("Calls").click();
  await expect(ui.details).toContainText("token-limit");
  await expect(ui.details).toContainText("Wait at least 55 s");
});

test("a rescaled limit is plotted as it runs out, refuses, and refills", async ({ ui }) => {
  await ui.startCapture();
  await ui.button(/^Limit/).click();
  await ui.dialog.getByLabel("Requests per period").fill("3/1h");
  await ui.page.keyboard.press("Enter");
  await ui.settled();
  const plot = ui.page.getByRole("figure").filter({ hasText: "requests" });
  for (const left of [2, 1, 0]) {
    expect(await ui.send(`/v1/items/${left}`)).toBe(200);
    await expect(plot).toContainText(`${left} of 3 requests left`);
  }
  expect(await ui.send("/v1/one-too-many")).toBe(429);
  await expect.poll(() => ui.pixels(plot.locator("canvas"), "--exchange")).toBeGreaterThan(0);

  await ui.button("Refill now").click();
  await ui.settled();
  expect(await ui.send("/v1/refilled")).toBe(200);
  await expect(plot).toContainText("2 of 3 requests left");
});

test("a port in use is named, with a way out", async ({ ui, serve }) => {
  const { port } = new URL(await serve((_request, response) => response.end()));
  await ui.button("Settings").click();
  await ui.dialog.getByLabel("Port").fill(port);
  await ui.page.keyboard.press("Enter");
  await ui.button("Close", ui.dialog).click();
  await ui.button("Start capture").click();
  await ui.button("Use a free port", ui.alert(`Port ${port} is in use`)).click();
  expect(await ui.send("/v1/models")).toBe(200);
  await expect(ui.page.getByRole("alert")).toBeHidden();
});

test("a damaged CA is renewed in one step", async ({ ui, write }) => {
  await ui.startCapture();
  await ui.stopCapture();
  write("home/ca/ca.pem", "damaged");
  await ui.button("Start capture").click();
  await ui.button("Renew the CA").click();
  await expect(ui.page.getByRole("alert")).toBeHidden();
  await ui.startCapture();
  expect(await ui.send("/v1/models")).toBe(200);
});
