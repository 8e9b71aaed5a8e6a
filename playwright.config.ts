import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/e2e",
  // One at a time: the tests share the display's clipboard and keyboard focus.
  workers: 1,
  forbidOnly: process.env["CI"] === "true",
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
