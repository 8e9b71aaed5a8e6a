import { expect } from "@playwright/test";
import { hasDisplay } from "../../scripts/setup/display.js";
import { electronExecutable } from "../../scripts/setup/electron-runtime.js";
import { has } from "../support/requirements";

export const RUNTIME = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? "node_modules/electron/dist";
export const canOpenWindow = hasDisplay() && has(electronExecutable(RUNTIME));

/** Chromium refuses to start its sandbox as root. */
export const WINDOW_FLAGS = ["--disable-gpu", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];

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
  return new Promise((resolve, reject) => {
    stream.on("data", (chunk) => {
      const match = pattern.exec((text += chunk));
      if (match) resolve(match[0]);
    });
    stream.on("end", () => reject(new Error(`Expected ${pattern} in: ${text}`)));
  });
}
