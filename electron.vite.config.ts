import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import { embed } from "./scripts/embed-plugin.ts";

const license = { fileName: "third-party-licenses.md" };

// Every dependency is bundled: the CLI starts several times sooner, and installing it downloads nothing else.
export default defineConfig({
  main: {
    plugins: [embed()],
    build: {
      target: "node20.19",
      externalizeDeps: false,
      license,
      rollupOptions: {
        input: {
          main: "electron/main/main.ts",
          cli: "electron/cli/cli.ts",
          library: "electron/library/library.ts",
        },
      },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rollupOptions: { input: "electron/preload/preload.ts", output: { format: "cjs" } } },
  },
  renderer: {
    root: "renderer",
    plugins: [react()],
    build: {
      minify: true,
      license,
      // The page is read from the same machine, so one large chunk costs nothing.
      chunkSizeWarningLimit: 2000,
      rollupOptions: { input: "renderer/index.html" },
    },
  },
});
