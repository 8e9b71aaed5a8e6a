import { defineConfig } from "vitest/config";
import { toolEnvironment } from "./scripts/tool-paths.js";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,js}"],
    env: toolEnvironment(),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
