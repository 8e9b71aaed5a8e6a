import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { electronExecutable } from "../../scripts/setup/electron-runtime.js";
import { root } from "../../scripts/setup/project.js";

export const RUNTIME = resolve(
  process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(root, "node_modules/electron/dist"),
);
export const ELECTRON = electronExecutable(RUNTIME);

/** Chromium refuses to start its sandbox as root. */
export const WINDOW_FLAGS = ["--disable-gpu", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];

/** Sends one call to OpenAI's real URL, and retries a 429 once: at once (`hasty`) or when told to. */
export const CLIENT = join(import.meta.dirname, "client.js");

export const expectSoon = expect.configure({ timeout: 60_000 });

export async function expectViolation(page) {
  await expectSoon(page.getByText(/[1-9]\d* violation/).first()).toBeVisible();
}

export async function runDemo(page) {
  await page.getByRole("button", { name: "Run demo" }).first().click();
  await expectViolation(page);
}

/** Resolves to the first match that a process prints, and leaves its stream flowing. */
export function printed(stream, pattern): Promise<string> {
  let text = "";
  return new Promise((found, reject) => {
    stream.on("data", (chunk) => {
      const match = pattern.exec((text += chunk));
      if (match) found(match[0]);
    });
    stream.on("end", () => reject(new Error(`Expected ${pattern} in: ${text}`)));
  });
}
