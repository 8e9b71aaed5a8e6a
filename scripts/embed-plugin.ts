import { build, type Plugin, type Rolldown } from "vite";

const SUFFIX = "?embedded";

/**
 * `import { bundled } from "./script?embedded"` gives that script, bundled as one CommonJS file.
 * Other processes cannot load a file from inside an asar package, so the engine writes such scripts out itself.
 */
export function embed(): Plugin {
  return {
    name: "embed",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(SUFFIX)) return null;
      const { output } = (await build({
        configFile: false,
        logLevel: "error",
        build: {
          ssr: id.slice(0, -SUFFIX.length),
          target: "node18",
          write: false,
          rolldownOptions: { output: { format: "cjs" } },
        },
      })) as Rolldown.RolldownOutput;
      for (const file of output[0].moduleIds) this.addWatchFile(file);
      return `export const bundled = ${JSON.stringify(output[0].code)};`;
    },
  };
}
