import { build } from "./setup/build.js";

process.exitCode = build() ? 0 : 1;
