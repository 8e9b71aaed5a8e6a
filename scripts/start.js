import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureBuild } from "./setup/build.js";
import { ensureDependencies } from "./setup/dependencies.js";
import { hasDisplay } from "./setup/display.js";
import { ensureElectron } from "./setup/electron-runtime.js";
import { root } from "./setup/project.js";

// npm moves to the project's folder; paths among the arguments mean the folder in which it was typed.
process.chdir(process.env.INIT_CWD ?? ".");

ensureDependencies();
ensureBuild();
const opensWindow = process.argv.length === 2 && hasDisplay();
if (opensWindow && !ensureElectron()) process.env.RETRYSCOPE_NO_ELECTRON = "1";

// In this process, so that signals and the exit code are the CLI's own.
process.argv[1] = join(root, "out/main/cli.js");
await import(pathToFileURL(process.argv[1]).href);
