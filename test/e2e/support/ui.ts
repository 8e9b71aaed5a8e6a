import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { exchange } from "../../support/raw-client";

export const API = "https://api.openai.com";

/** The UI as its user finds things in it, in the window and in a browser alike. */
export class Ui {
  readonly page: Page;
  readonly #home: string;

  constructor(page: Page, home: string) {
    this.page = page;
    this.#home = home;
    page.setDefaultTimeout(20_000);
  }

  get details() {
    return this.page.getByRole("region", { name: "Details" });
  }

  get dialog() {
    return this.page.getByRole("dialog");
  }

  get filter() {
    return this.page.getByRole("searchbox", { name: "Filter" });
  }

  get output() {
    return this.page.getByRole("log");
  }

  get preset() {
    return this.page.getByRole("combobox", { name: "Preset" });
  }

  get slider() {
    return this.page.getByRole("slider", { name: "Failure rate" });
  }

  button(name: string | RegExp, within: Page | Locator = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  tab(name: string) {
    return this.page.getByRole("tab", { name, exact: true });
  }

  alert(text: string | RegExp) {
    return this.page.getByRole("alert").filter({ hasText: text });
  }

  list(name: "Calls" | "Requests" | "Findings") {
    return this.page.getByRole("grid", { name });
  }

  rows(name: "Calls" | "Requests" | "Findings") {
    return this.list(name).getByRole("rowgroup").getByRole("row");
  }

  /** `expectCounts("2 requests", "1 violation")` */
  async expectCounts(...counts: (string | RegExp)[]) {
    const summary = this.page.getByRole("region", { name: "Summary" });
    for (const count of counts) await expect(this.button(count, summary)).toBeVisible();
  }

  /** The proxy as a client needs it, from the address on screen. */
  async proxy() {
    const address = await this.button(/^Proxy 127/)
      .locator("code")
      .innerText();
    return { proxy: `http://${address}`, caFile: join(this.#home, "ca/ca.pem") };
  }

  async startCapture() {
    await this.button("Start capture").click();
    return this.proxy();
  }

  async stopCapture() {
    await this.button("Stop capture").click();
    await expect(this.button("Start capture")).toBeVisible();
  }

  /** A control shows its new value at once; this waits until the engine has it too. */
  async settled() {
    await this.page.evaluate(async () => {
      // The engine answers in order. One change may be on its way, and another waiting for that.
      for (let turn = 0; turn < 2; turn++) await window.retryscope!.call("updateSettings", {});
    });
  }

  async setFailureRate(rate: number) {
    await this.slider.fill(String(rate));
    await this.settled();
  }

  /** Sends a request through the proxy, and gives its status. */
  async send(path: string, options = {}) {
    return (await exchange(new URL(path, API).href, await this.proxy(), options)).status;
  }

  /** Has a request throttled. */
  async sendThrottled(path: string, options = {}) {
    await this.button("Throttle next").click();
    await expect(this.page.getByText("will be throttled")).toBeVisible();
    expect(await this.send(path, options)).toBe(429);
  }

  async runCommand(command: string) {
    await this.button("Connect").click();
    const field = this.dialog.getByLabel("Command", { exact: true });
    await field.fill(command);
    await field.press("Enter");
    await expect(this.dialog).toBeHidden();
  }

  /** Answers the file chooser that `opener` brings up. */
  async chooseFile(opener: Locator, file: string) {
    const chooser = this.page.waitForEvent("filechooser");
    await opener.click();
    await (await chooser).setFiles(file);
  }

  async openFile(file: string) {
    await this.tab("Sessions").click();
    await this.chooseFile(this.button("Open a HAR or session"), file);
  }

  /** How many pixels of a canvas have a colour of the theme, such as `--violation`. */
  pixels(canvas: Locator, variable: string) {
    return canvas.evaluate((element: HTMLCanvasElement, name) => {
      const swatch = new OffscreenCanvas(1, 1).getContext("2d")!;
      swatch.fillStyle = getComputedStyle(element).getPropertyValue(name);
      swatch.fillRect(0, 0, 1, 1);
      const [wanted] = new Uint32Array(swatch.getImageData(0, 0, 1, 1).data.buffer);
      const { data } = element.getContext("2d")!.getImageData(0, 0, element.width, element.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === wanted).length;
    }, variable);
  }

  timelinePixels(variable: string) {
    return this.pixels(this.list("Calls").locator("canvas"), variable);
  }
}
