import { defineConfig } from "vitest/config";
import { embed } from "./scripts/embed-plugin.ts";
import { toolEnvironment } from "./scripts/setup/test-tools.js";

export default defineConfig({
  plugins: [embed()],
  test: {
    env: toolEnvironment(),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.{ts,js}"], exclude: ["test/package/**"] },
      },
      {
        extends: true,
        test: {
          name: "package",
          include: ["test/package/**/*.test.ts"],
          // These install and build for real.
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
