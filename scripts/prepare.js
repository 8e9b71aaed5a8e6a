import { ensureBuild } from "./setup/build.js";
import { ensureDependencies } from "./setup/dependencies.js";

ensureDependencies();
ensureBuild();
