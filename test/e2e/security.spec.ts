import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";

const SECRET = "sk-0123456789-not-a-real-key";

test("the page is sandboxed, and has only the named calls", async ({ ui }) => {
  const preferences = await ui.app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });
  expect(await ui.page.evaluate(() => ["require", "process"].filter((name) => name in window))).toEqual([]);
  expect(await ui.page.evaluate(() => Object.keys(window.retryscope).sort())).toEqual([
    "call",
    "chooseFolder",
    "onMenu",
    "open",
    "save",
    "subscribe",
  ]);
  expect(await ui.page.evaluate(() => Notification.requestPermission())).toBe("denied");
});

test("the page runs no inline script, and neither reaches nor becomes another page", async ({
  ui,
  serve,
}) => {
  const arrived: unknown[] = [];
  const origin = await serve((request, response) => response.end(String(arrived.push(request.url))));
  ui.page.removeAllListeners("console");
  const blocked = await ui.page.evaluate(async (url) => {
    const refusal = (act: () => unknown) =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective), {
          once: true,
        });
        act();
      });
    const add = (tag: string, fields: object) => () =>
      document.body.append(Object.assign(document.createElement(tag), fields));
    return [
      await refusal(add("script", { text: "document.title = 'ran'" })),
      await refusal(add("img", { src: url })),
      await refusal(() => fetch(url).catch(() => undefined)),
    ];
  }, origin);
  expect(blocked).toEqual(["script-src-elem", "img-src", "connect-src"]);

  expect(await ui.page.evaluate((url) => open(url), origin)).toBeNull();
  const prevented = await ui.app.evaluate(({ webContents }, url) => {
    const contents = webContents.getAllWebContents()[0];
    return new Promise((resolve) => {
      contents.once("will-frame-navigate", (event) => resolve(event.defaultPrevented));
      void contents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    });
  }, origin);
  expect(prevented).toBe(true);
  expect(arrived).toEqual([]);
});

test("the app itself asks the network for nothing", async ({ launch, folder }) => {
  const log = join(folder, "network.json");
  const ui = await launch({ args: [`--log-net-log=${log}`, "--host-resolver-rules=MAP * ~NOTFOUND"] });
  await ui.page.getByLabel("Command", { exact: true }).fill("some wrods to check");
  await ui.startCapture();
  await ui.app.close();
  const { events } = JSON.parse(readFileSync(log, "utf8"));
  expect(events.flatMap(({ params }) => params?.url ?? [])).toEqual([]);
});

test("IPC checks its input, and answers only the window's own page", async ({ ui }) => {
  const call = async (name: unknown, input?: unknown) =>
    JSON.parse(await ui.page.evaluate((args) => window.retryscope!.call(...args), [name, input]));
  expect(await call("constructor")).toEqual({ error: 'There is no command "constructor".' });
  expect((await call("updateSettings", { failureRate: 250 })).error).toContain("from 0 to 100");
  expect((await call("deleteSession", { id: "../preferences" })).error).toContain("expected a session id");

  const stranger = await ui.app.evaluate(async ({ app, BrowserWindow }) => {
    const preload = `${app.getAppPath()}/out/preload/preload.cjs`;
    const other = new BrowserWindow({ show: false, webPreferences: { preload } });
    await other.loadURL("data:text/html,");
    return other.webContents.executeJavaScript("retryscope.call('getState').catch(String)");
  });
  expect(stranger).toContain("Unknown sender");
});

test("a secret is masked until revealed, and reaches no file", async ({ ui, home }) => {
  await ui.startCapture();
  await ui.sendThrottled(`/v1/models?api_key=${SECRET}`, { headers: ["Authorization", `Bearer ${SECRET}`] });
  await ui.rows("Calls").click();
  await ui.tab("Request").click();
  await expect(ui.details).toContainText(/authorization/i);
  expect(await ui.page.content()).not.toContain(SECRET);
  expect(await ui.copied(() => ui.button("Copy as cURL").click())).not.toContain(SECRET);
  await ui.button("Reveal secrets").click();
  await expect(ui.details).toContainText(`Bearer ${SECRET}`);

  for (const name of ["report.html", "report.har"])
    expect(await ui.saved(name, () => ui.button("Export report").click())).not.toContain(SECRET);
  await ui.app.close();
  const holding = (text: string) =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((file) => readFileSync(file).includes(text));
  expect(holding("/v1/models")).not.toEqual([]);
  expect(holding(SECRET)).toEqual([]);
});

test("captured markup stays text", async ({ ui }) => {
  const markup = "<marquee>captured</marquee>";
  await ui.startCapture();
  await ui.sendThrottled("/v1/chat/completions", {
    method: "POST",
    headers: ["X-Note", markup, "Content-Type", "application/json"],
    body: JSON.stringify({ model: markup }),
  });
  await ui.rows("Calls").click();
  await ui.tab("Request").click();
  await expect(ui.details.getByText(markup)).toHaveCount(2);
  await ui.tab("Response").click();
  await expect(ui.details).toContainText(`Rate limit reached for ${markup}`);
  await expect(ui.page.locator("marquee")).toHaveCount(0);
});
