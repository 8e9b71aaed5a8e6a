/* The UI in its two shells, capturing the rig's upstream. Each gives `{ page, call, route, close }`. */
import { _electron, chromium } from "@playwright/test";
import { root } from "../../../scripts/setup/project.js";
import { startWebShell } from "../rig/retryscope.js";

const SIZE = { width: 1280, height: 820 };
/** Chromium refuses to start its sandbox as root, and a virtual display has no GPU. */
const FLAGS = ["--disable-gpu", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];

export async function openWindow(rig, executablePath) {
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = rig.env;
  const { DISPLAY, XAUTHORITY } = process.env;
  const app = await _electron.launch({
    executablePath,
    args: [root, ...FLAGS],
    env: { ...env, DISPLAY, XAUTHORITY },
  });
  const page = await app.firstWindow();
  await page.getByRole("button", { name: "Start capture" }).waitFor();

  async function call(name, input) {
    const reply = JSON.parse(await page.evaluate((asked) => window.retryscope.call(...asked), [name, input]));
    if ("error" in reply) throw new Error(reply.error);
    return reply.result;
  }

  const watch = Object.values(rig.upstream).map((origin) => `${origin}/*`);
  await call("updateSettings", {
    presets: ["generic"],
    watch,
    port: 0,
    latencyMs: 0,
    seed: 1,
    failureRate: 0,
  });
  await call("startCapture");
  const { capture } = await call("getState");
  return { app, page, call, route: rig.routeThrough(capture), close: () => app.close() };
}

export async function openBrowser(rig, executablePath) {
  const web = await startWebShell(rig, [process.execPath]);
  const { url } = JSON.parse(await web.ready);
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const page = await browser.newPage({ viewport: SIZE });
  await page.goto(url);
  return { page, call: web.call, route: web.route, close: () => Promise.all([browser.close(), web.stop()]) };
}
