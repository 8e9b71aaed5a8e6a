import { execa } from "execa";
import { expect, test as base } from "./support/fixtures";
import { mixedHar } from "./support/traffic";

/** `shown` is a window with the seven requests of `mixedHar`. */
const test = base.extend({
  shown: async ({ launch, write }, provide) => {
    const ui = await launch({ args: [write("incident.har", mixedHar())] });
    await ui.expectCounts("7 requests");
    await provide(ui);
  },
});

const selectedIn = (list) => list.getByRole("row", { selected: true });

test("filters take text, fields and negation, and count what they show", async ({ shown: ui }) => {
  await ui.tab("Requests").click();
  for (const [filter, count] of Object.entries({
    completions: 2,
    "status:429": 3,
    "status:4xx -host:github": 2,
    "method:post": 2,
    "is:violation": 2,
  })) {
    await ui.filter.fill(filter);
    await expect(ui.rows("Requests"), filter).toHaveCount(count);
    await expect(ui.page.getByText(`${count} of 7 shown`)).toBeVisible();
  }
  await ui.filter.fill("status:teapot");
  await expect(ui.alert("status: takes")).toBeVisible();
  await ui.filter.fill("nothing-has-this");
  await ui.button("Show all requests").click();
  await expect(ui.rows("Requests")).toHaveCount(7);

  await ui.button("3 throttled").click();
  await expect(ui.rows("Requests")).toHaveCount(3);
});

test("the row menu copies a URL, and shows or hides a host", async ({ shown: ui }) => {
  await ui.tab("Requests").click();
  const choose = async (name: string) => {
    await ui.rows("Requests").first().click({ button: "right" });
    await ui.page.getByRole("menuitem", { name }).click();
  };
  expect(await ui.copied(() => choose("Copy URL"))).toBe("https://api.openai.com/v1/models");
  await choose("Hide api.openai.com");
  await expect(ui.rows("Requests")).toHaveCount(3);
  await ui.filter.clear();
  await choose("Show only api.openai.com");
  await expect(ui.rows("Requests")).toHaveCount(4);
});

test("findings, timeline and list share one selection, which survives sorting", async ({ shown: ui }) => {
  await ui.tab("Findings").click();
  await ui.rows("Findings").filter({ hasText: "/issues" }).first().click();
  await expect(ui.details).toContainText("Early retry");
  await ui.tab("Timeline").click();
  await expect(selectedIn(ui.list("Calls"))).toContainText("/issues");
  await ui.tab("Requests").click();
  await expect(selectedIn(ui.list("Requests"))).toContainText(/200.*\/issues/);

  await ui.button("Status").click();
  await expect(ui.rows("Requests")).toHaveText([/200/, /200/, /200/, /404/, /429/, /429/, /429/]);
  await expect(selectedIn(ui.list("Requests"))).toContainText(/200.*\/issues/);
});

test("grouping by endpoint folds rows away", async ({ shown: ui }) => {
  await ui.tab("Requests").click();
  await ui.button("Group by endpoint").click();
  await expect(ui.rows("Requests")).toHaveCount(7 + 4);
  await ui.rows("Requests").first().click();
  await expect(ui.rows("Requests")).toHaveCount(5 + 4);
});

test("a drag on the overview picks a range, and the timeline zooms and pans", async ({ shown: ui }) => {
  const { mouse, keyboard } = ui.page;
  const overview = ui.page.getByRole("application", { name: /^Overview/ });
  const { x, y, width, height } = (await overview.boundingBox())!;
  await mouse.move(x + width * 0.2, y + height / 2);
  await mouse.down();
  await mouse.move(x + width * 0.5, y + height / 2, { steps: 4 });
  await mouse.up();
  await expect(ui.rows("Calls")).toHaveText([/chat\/completions/]);
  await overview.dblclick();
  await expect(ui.rows("Calls")).toHaveCount(4);

  const band = () => ui.timelinePixels("--wait");
  const fitted = await band();
  await ui.rows("Calls").first().dblclick();
  await expect.poll(band).toBeGreaterThan(fitted);
  for (let presses = 0; presses < 15; presses++) await keyboard.press("ArrowRight", { delay: 30 });
  await expect.poll(band).toBe(0);
  await ui.button("Reset zoom").click();
  await expect.poll(band).toBeGreaterThan(0);
});

test("the details explain the wait, and show a body pretty or raw", async ({ ui }) => {
  await ui.startCapture();
  await ui.sendThrottled("/v1/chat/completions", { method: "POST", body: '{"model":"gpt-4o"}' });
  await ui.rows("Calls").click();
  await expect(ui.details).toContainText("Wait at least 10 min before sending this again.");
  await ui.tab("Request").click();
  await expect(ui.details).toContainText('"model": "gpt-4o"');
  await ui.details.getByLabel("Pretty").uncheck();
  await expect(ui.details).toContainText('{"model":"gpt-4o"}');
});

test("the keyboard alone finds a violation, reads it and moves on", async ({ shown: ui }) => {
  const { keyboard } = ui.page;
  const list = ui.list("Requests");
  await keyboard.press("ControlOrMeta+2");
  await keyboard.press("ControlOrMeta+f");
  await expect(ui.filter).toBeFocused();
  await expect(async () => {
    await keyboard.press("Tab");
    await expect(list).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0], timeout: 20_000 });

  for (const [key, row] of [
    ["End", /200.*\/issues/],
    ["k", /429.*\/issues/],
    ["ArrowUp", /404.*\/user/],
    ["Home", /429.*\/models/],
    ["ControlOrMeta+g", /200.*\/models/],
    ["ControlOrMeta+g", /200.*\/issues/],
    ["ControlOrMeta+Shift+g", /200.*\/models/],
  ] as const) {
    await keyboard.press(key);
    await expect(selectedIn(list), key).toContainText(row);
  }
  await expect(ui.details).toContainText("Early retry");
  await keyboard.press("Escape");
  await expect(ui.details).toBeHidden();
  await keyboard.press("ControlOrMeta+/");
  await expect(ui.dialog).toContainText("Next Violation");
});

test("the native menus drive the window", async ({ shown: ui }) => {
  await ui.menu("show-findings");
  await expect(ui.list("Findings")).toBeVisible();
  await ui.menu("next-violation");
  await expect(ui.details).toContainText("Early retry");
  expect(await ui.saved("report.html", () => ui.menu("export"))).toContain("2 violations");
  await ui.menu("toggle-capture");
  await expect(ui.button("Stop capture")).toBeVisible();
});

test("a right click in a field offers to paste", async ({ ui }) => {
  await ui.app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      globalThis.offered = this.items.map(({ role }) => role);
    };
  });
  await ui.page.getByLabel("Command", { exact: true }).click({ button: "right" });
  await expect.poll(() => ui.app.evaluate(() => globalThis.offered)).toContain("paste");
});

test("the layout, the theme and the settings outlive a restart", async ({ shown: first, launch, folder }) => {
  const detailsWidth = async (ui) => (await ui.details.boundingBox()).width;
  const size = (ui) => ui.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());
  await first.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1200, 720));
  await expect.poll(() => first.page.evaluate(() => outerWidth)).toBe(1200);
  await first.preset.selectOption({ label: "GitHub" });
  await first.setFailureRate(35);
  await first.tab("Requests").click();
  await first.button("Status").click();
  await first.rows("Requests").first().click();
  const narrow = await detailsWidth(first);
  await first.page.getByRole("separator", { name: "Size of the details" }).press("ArrowLeft");
  await expect.poll(() => detailsWidth(first)).toBeGreaterThan(narrow);
  const widened = await detailsWidth(first);
  await first.button("Settings").click();
  await first.dialog.getByLabel("Theme").selectOption("dark");
  await first.app.close();

  const ui = await launch({ args: [`${folder}/incident.har`] });
  expect(await size(ui)).toEqual([1200, 720]);
  await expect(ui.preset).toHaveValue("github");
  await expect(ui.slider).toHaveValue("35");
  await expect(ui.page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(ui.page.getByRole("columnheader", { name: "Status" })).toHaveAttribute(
    "aria-sort",
    "ascending",
  );
  await ui.rows("Requests").first().click();
  await expect.poll(() => detailsWidth(ui)).toBeCloseTo(widened, -1);
});

test("the list follows new rows until scrolled or paused, and the proxy goes on", async ({ ui }) => {
  await ui.startCapture();
  await ui.tab("Requests").click();
  const row = (path: string) => ui.rows("Requests").filter({ hasText: path });
  await Promise.all(Array.from({ length: 50 }, (_, n) => ui.send(`/v1/items/${n}`)));
  await ui.send("/v1/followed");
  await expect(row("followed")).toBeVisible();

  await ui.list("Requests").hover();
  await ui.page.mouse.wheel(0, -5000);
  await expect(row("followed")).toBeHidden();
  await ui.send("/v1/unseen");
  await ui.expectCounts("52 requests");
  await expect(row("unseen")).toBeHidden();
  await ui.button("Follow live").click();
  await expect(row("unseen")).toBeVisible();

  await ui.button("Pause the view").click();
  await ui.sendThrottled("/v1/while-paused");
  await ui.settled();
  await expect(row("while-paused")).toBeHidden();
  await ui.button("Resume").click();
  await expect(row("while-paused")).toContainText("injected");
});

test.describe("online", () => {
  test.skip(process.platform === "win32");
  test.use({ settings: { offline: false, presets: ["generic"], watch: ["http://127.0.0.1:*/*"] } });

  test("a row is pending until answered, and its copy as cURL repeats it exactly", async ({
    ui,
    serve,
    folder,
  }) => {
    const arrived = [];
    const origin = await serve(async (request, response) => {
      const { method, url, headers } = request;
      const sent = { method, url, note: headers["x-note"], body: (await request.toArray()).join("") };
      if (arrived.push({ sent, response }) > 1) response.end();
    });
    await ui.startCapture();
    await ui.tab("Requests").click();
    const text = "it's $(echo not run) `echo nor this`";
    const answered = ui.send(`${origin}/notes?a=[1]&b=$HOME`, {
      method: "PUT",
      headers: ["X-Note", text],
      body: text,
    });
    await expect(ui.rows("Requests")).toHaveText([/pending/]);
    await expect.poll(() => arrived.length).toBe(1);
    arrived[0].response.writeHead(201).end();
    await answered;
    await expect(ui.rows("Requests")).toHaveText([/201.*real/]);

    await ui.rows("Requests").click();
    await execa("bash", ["-c", await ui.copied(() => ui.button("Copy as cURL").click())], {
      cwd: folder,
      env: { no_proxy: "*" },
    });
    expect(arrived[1].sent).toEqual(arrived[0].sent);
  });
});
