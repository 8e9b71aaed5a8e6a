import { existsSync } from "node:fs";
import path from "node:path";
import { UserError } from "../core/user-error";
import { Inspector } from "../engine/inspector/inspector";
import { serve } from "../web/server";
import { uiRoutes } from "../web/ui-routes";
import { buildFolder } from "./build-folder";
import { typedSettings } from "./options";
import { untilInterrupted } from "./until-interrupted";

export async function serveUi(options: { uiPort?: number; json?: boolean }): Promise<void> {
  const pageFolder = path.join(buildFolder(), "renderer");
  if (!existsSync(pageFolder))
    throw new UserError(`The UI is missing from ${pageFolder}. Run: npm run build`);
  const typed = typedSettings(options);
  if (typed.watch) typed.presets ??= ["generic"];
  const inspector = await Inspector.open(Object.keys(typed).length > 0 ? { settings: typed } : {});
  try {
    const server = await serve({ routes: uiRoutes(inspector), pageFolder, port: options.uiPort });
    const interrupted = untilInterrupted();
    const { url: control, token } = server;
    // A fragment never leaves the browser, so the token stays out of logs and Referer headers.
    const url = `${control}/#token=${token}`;
    console.log(options.json ? JSON.stringify({ url, control, token }) : `Open Retryscope at ${url}`);
    await interrupted;
    await server.close();
  } finally {
    await inspector.close();
  }
}
