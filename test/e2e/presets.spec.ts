import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";

const API = "https://billing.example.test";

async function openPreset(ui, file: string) {
  await ui.button(/APIs to watch$/).click();
  await ui.chooseFile(ui.button(/^Open a preset/), file);
  await expect(ui.page.getByText("Now using")).toBeVisible();
  await ui.button("Close", ui.dialog).click();
}

test("the short form makes a preset that throttles", async ({ ui }) => {
  await ui.button(/APIs to watch$/).click();
  await ui.button("New preset").click();
  await ui.dialog.getByLabel("Name").fill("Billing API");
  await ui.dialog.getByLabel("URLs").fill(`${API}/*`);
  await ui.dialog.getByLabel("Status").fill("503");
  await ui.button("Save and use").click();
  await expect(ui.preset.locator("option:checked")).toHaveText("Billing API");
  await ui.startCapture();
  await ui.setFailureRate(100);
  expect(await ui.send(`${API}/invoices`)).toBe(503);
});

test("a preset file reloads on save, and a bad save keeps the last good one", async ({ ui, write }) => {
  const save = (status: unknown) =>
    write(
      "billing.jsonc",
      JSON.stringify({ name: "Billing", urls: [`${API}/*`], faults: { "rate-limit": { status } } }, null, 2),
    );
  let calls = 0;
  const status = () => ui.send(`${API}/${calls++}`, { headers: ["Authorization", `key-${calls}`] });
  await openPreset(ui, save(429));
  await ui.startCapture();
  await ui.setFailureRate(100);
  expect(await status()).toBe(429);

  save(503);
  await expect.poll(status).toBe(503);
  save("busy");
  await expect(ui.alert(/billing\.jsonc.*\b8\b.*status/)).toBeVisible();
  expect(await status()).toBe(503);
  save(429);
  await expect(ui.page.getByRole("alert")).toBeHidden();
});

test("a Dev Proxy configuration is used as it is", async ({ ui, write }) => {
  const errors = [{ request: { url: `${API}/*` }, responses: [{ statusCode: 507 }] }];
  write("errors.json", JSON.stringify({ errors }));
  const configuration = {
    plugins: [{ name: "GenericRandomErrorPlugin", enabled: true, configSection: "random" }],
    urlsToWatch: [`${API}/*`],
    random: { errorsFile: "errors.json" },
  };
  await openPreset(ui, write("devproxyrc.json", JSON.stringify(configuration)));
  await ui.startCapture();
  await ui.setFailureRate(100);
  expect(await ui.send(`${API}/invoices`)).toBe(507);
});

test.describe("online", () => {
  test.use({ settings: { offline: false, presets: ["generic"] } });

  test("a real throttle becomes a preset, without its secrets", async ({ ui, serve, home }) => {
    let arrived = 0;
    const origin = await serve((_request, response) => {
      arrived++;
      response.writeHead(429, { "retry-after": "7", "set-cookie": "id=cookie-secret" }).end("Easy now");
    });
    await ui.button(/APIs to watch$/).click();
    await ui.dialog.getByLabel("Extra URLs to watch").fill(`${origin}/*`);
    await ui.button("Close", ui.dialog).click();
    await ui.startCapture();
    await ui.send(`${origin}/real?token=query-secret`, {
      headers: ["Authorization", "Bearer header-secret"],
    });
    await ui.rows("Calls").click();
    await ui.button("Make a preset from this response").click();
    await expect(ui.page.getByText("Now using")).toBeVisible();

    const [name] = readdirSync(join(home, "presets")).filter((file) => file.endsWith(".jsonc"));
    const text = readFileSync(join(home, "presets", name!), "utf8");
    expect(text).toContain("Easy now");
    expect(text).not.toContain("-secret");
    await ui.sendThrottled(`${origin}/imitated`);
    expect(arrived).toBe(1);
  });
});
