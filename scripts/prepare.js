/* Installs and builds when needed. npm also runs this to pack, and to install from a git URL. */
import { ensureBuild } from "./setup/build.js";
import { ensureDependencies } from "./setup/dependencies.js";
import { fail, root } from "./setup/project.js";

// npm would report success, and leave a link to this temporary clone, which it then deletes.
const { npm_config_global: global, npm_config_install_links: installLinks } = process.env;
if (global === "true" && installLinks !== "true" && /_cacache.tmp.git-clone/.test(root)) {
  fail("To install Retryscope globally from a git URL, add --install-links.");
}

ensureDependencies();
ensureBuild();
