import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { _electron, test as base, expect, type ElectronApplication, type Page } from "@playwright/test";
import { root } from "../../../scripts/setup/project.js";
import { ELECTRON, WINDOW_FLAGS } from "../../support/window";
import { Ui } from "./ui";

export { expect };

/** Nothing reaches the network or needs a fixed port, only "Throttle next" throttles, and no wait runs out. */
const QUIET_SETTINGS = { offline: true, port: 0, failureRate: 0, retryAfter: 600, limit: "off" };

export class WindowUi extends Ui {
  readonly app: ElectronApplication;
  readonly #folder: string;

  constructor(app: ElectronApplication, page: Page, home: string) {
    super(page, home);
    this.app = app;
    this.#folder = dirname(home);
  }

  /** Answers the native save dialog that `action` brings up, and gives what was saved. */
  async saved(name: string, action: () => Promise<unknown>) {
    const file = join(this.#folder, name);
    await this.app.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, file);
    await action();
    await expect(this.page.getByText(`Saved ${name}`)).toBeVisible();
    return readFileSync(file, "utf8");
  }

  /** What `action` puts on the system's clipboard. */
  async copied(action: () => Promise<unknown>) {
    const read = () => this.app.evaluate(({ clipboard }) => clipboard.readText());
    await this.app.evaluate(({ clipboard }) => clipboard.writeText("nothing"));
    await action();
    await expect.poll(read).not.toBe("nothing");
    return read();
  }

  menu(id: string) {
    return this.app.evaluate(
      ({ Menu }, item) => Menu.getApplicationMenu()!.getMenuItemById(item)!.click(),
      id,
    );
  }
}

interface Fixtures {
  /** The saved settings, beyond the quiet ones, that the first start finds. */
  settings: object;
  folder: string;
  home: string;
  /** Writes a file into the test's folder, and gives its path. */
  write: (name: string, text: string) => string;
  /** Serves plain HTTP on loopback, and gives the origin. */
  serve: (listener: RequestListener) => Promise<string>;
  /** Fails the test if this page throws or breaks its content security policy. */
  watch: (page: Page) => void;
  launch: (options?: { args?: string[]; env?: object }) => Promise<WindowUi>;
  ui: WindowUi;
}

export const test = base.extend<Fixtures>({
  settings: [{}, { option: true }],

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern
  folder: async ({}, provide) => {
    const folder = mkdtempSync(join(tmpdir(), "retryscope e2e "));
    await provide(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },

  write: ({ folder }, provide) =>
    provide((name, text) => {
      const file = join(folder, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { mode: 0o700 });
      return file;
    }),

  home: ({ write, settings }, provide) => {
    const preferences = {
      format: "retryscope-preferences",
      version: 1,
      settings: { ...QUIET_SETTINGS, ...settings },
      recentCommands: [],
    };
    return provide(dirname(write("home/preferences.json", JSON.stringify(preferences))));
  },

  // oxlint-disable-next-line no-empty-pattern -- as above
  serve: async ({}, provide) => {
    const servers = [];
    await provide(async (listener) => {
      const server = createServer(listener);
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    });
    for (const server of servers) server.close().closeAllConnections();
  },

  // oxlint-disable-next-line no-empty-pattern -- as above
  watch: async ({}, provide) => {
    const errors: string[] = [];
    await provide((page) => {
      page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) errors.push(message.text());
      });
    });
    expect(errors).toEqual([]);
  },

  launch: async ({ home, watch }, provide, testInfo) => {
    const windows: WindowUi[] = [];
    await provide(async ({ args = [], env } = {}) => {
      const app = await _electron.launch({
        executablePath: ELECTRON,
        args: [root, ...WINDOW_FLAGS, ...args],
        env: { ...process.env, RETRYSCOPE_HOME: home, ...env },
        timeout: 60_000,
      });
      const ui = new WindowUi(app, await app.firstWindow(), home);
      windows.push(ui);
      watch(ui.page);
      await ui.preset.waitFor();
      return ui;
    });
    for (const { app, page } of windows) {
      if (testInfo.errors.length > 0)
        await page.screenshot({ path: testInfo.outputPath("window.png") }).catch(() => undefined);
      await app.close();
    }
  },

  ui: async ({ launch }, provide) => provide(await launch()),
});
