/* Measures the window and the browser UI, on a display. Prints the JSON lines that ../measures/window.js reads. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { workingElectron } from "../../../scripts/setup/electron-runtime.js";
import { load } from "../rig/load.js";
import { startRetryscope } from "../rig/retryscope.js";
import { Rig } from "../rig/rig.js";
import { median, percentile, timed } from "../rig/statistics.js";
import { listsAtLeast, turnWheel, typeFilter, watchPaints } from "./page.js";
import { openBrowser, openWindow } from "./shells.js";

const quick = process.argv.includes("--quick");
const SIZES = quick ? [200, 2000] : [10_000, 100_000];
const SECONDS = quick ? 1 : 5;
const FILTERS = ["items/0/7", "status:429", "-host:example path:12", "is:throttled", ""];
const FORMATS = ["html", "json", "md", "xml", "har"];
const expect = [200, 429];

const print = (line) => console.log(JSON.stringify(line));

async function listed({ page }, rows) {
  await page.waitForFunction(listsAtLeast, rows, { timeout: 120_000 });
}

/** Runs `action` while about 1,000 requests a second arrive. */
async function underTraffic(ui, action) {
  const done = new AbortController();
  const [{ requests, seconds }, result] = await Promise.all([
    load(ui.route(), { connections: 40, pauseMs: 36, expect, signal: done.signal }),
    sleep(500)
      .then(action)
      .finally(() => done.abort()),
  ]);
  return { rate: requests / seconds, result };
}

/** From each request's arrival at the proxy to the first paint that lists it. */
async function pixelDelays(ui) {
  const { result: paints } = await underTraffic(ui, () => ui.page.evaluate(watchPaints, SECONDS));
  const { startedAt } = (await ui.call("getState")).shown.header;
  const delays = [];
  for (let id = paints[0].rows; id < paints.at(-1).rows; id += 23) {
    const { at } = await ui.call("getExchange", { id });
    delays.push(paints.find(({ rows }) => rows > id).at - startedAt - at);
  }
  return delays;
}

/** Fills a new session with `size` exchanges, a tenth of them throttled, and works with it. */
async function measureSession(ui, size) {
  const { page, call } = ui;
  await call("updateSettings", { failureRate: 10 });
  await call("clear");
  const { shown } = await call("getState");
  await load(ui.route(), { requests: size, expect });
  await listed(ui, size);

  const filters = [];
  for (const text of FILTERS) filters.push(await page.evaluate(typeFilter, text));
  await call("clear");
  const open = await timed(() => call("openSession", { id: shown.id }).then(() => listed(ui, size)));
  const exports = [];
  for (const format of ui.app ? FORMATS : []) exports.push(await timed(() => exportAs(ui, format)));

  await call("clear");
  await load(ui.route(), { requests: size, expect });
  await listed(ui, size);
  const pixel = percentile(await pixelDelays(ui), 95);
  const { rate, result } = await underTraffic(ui, () => page.evaluate(turnWheel, SECONDS));
  return {
    filter: Math.max(...filters),
    open,
    export: Math.max(...exports),
    pixel,
    frame: percentile(result.work, 95),
    interval: percentile(result.intervals, 95),
    rate,
  };
}

async function exportAs({ app, page }, format) {
  const filePath = join(rig.folder, `report.${format}`);
  await app.evaluate(
    ({ dialog }, filePath) => (dialog.showSaveDialog = async () => ({ filePath })),
    filePath,
  );
  await page.getByRole("button", { name: "Export report" }).click();
  await page.waitForFunction(
    (text) => document.querySelector(".toast")?.textContent === text,
    `Saved report.${format}`,
  );
}

async function measureShell(ui, name, runtime) {
  const [small, large] = [await measureSession(ui, SIZES[0]), await measureSession(ui, SIZES[1])];
  const figures = {
    "work per frame, p95 ms": large.frame,
    "between frames, p95 ms": large.interval,
    "requests a second meanwhile": large.rate,
    "request to pixel, p95 ms": large.pixel,
    "slowest filter, ms": large.filter,
    "open until all is listed, ms": large.open,
  };
  for (const [measure, value] of Object.entries(figures))
    print({ runtime, measure: `UI with ${SIZES[1]} exchanges: ${measure}`, value });
  for (const step of ["filter", "open"])
    print({
      runtime,
      measure: `${name}: ${step} ${SIZES[0]} exchanges`,
      small: small[step],
      large: large[step],
    });
  return large;
}

/** In turns, so that a slow spell of the machine falls on both. */
async function throughputShare(ui, electron) {
  const headless = await startRetryscope(rig, [electron]);
  const shares = [];
  let sent = 0;
  for (let round = 0; round < 6; round++) {
    const without = await load(headless.route(), { seconds: SECONDS / 5 });
    const withWindow = await load(ui.route(), { seconds: SECONDS / 5 });
    await listed(ui, (sent += withWindow.requests));
    shares.push((100 * withWindow.requests) / without.requests);
  }
  await headless.stop();
  // The first round only warms up.
  return median(shares.slice(1));
}

/** Of one core, by all of the app's processes, with a large capture running. */
async function idleCpu({ app }) {
  const cpuSeconds = () =>
    app.evaluate(({ app }) => app.getAppMetrics().reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0));
  // V8 collects garbage for up to half a minute after the traffic has ended.
  await sleep(SECONDS * 7000);
  const before = await cpuSeconds();
  await sleep(SECONDS * 2000);
  return (100 * ((await cpuSeconds()) - before)) / (SECONDS * 2);
}

const rig = await Rig.open();
const electron = workingElectron();
const inWindow = await openWindow(rig, electron);
try {
  const target = (id, value) => print({ runtime: "Electron", id, value });
  target("window-throughput", await throughputShare(inWindow, electron));
  target("idle-cpu", await idleCpu(inWindow));
  const large = await measureShell(inWindow, "Window", "Electron");
  target("frame-p95", large.frame);
  target("pixel-p95", large.pixel);
  for (const id of ["filter", "open", "export"]) target(id, large[id]);
} finally {
  await inWindow.close();
}

const chromium = which.sync("chromium", { nothrow: true });
if (chromium) {
  const inBrowser = await openBrowser(rig, chromium);
  await measureShell(inBrowser, "Browser UI", "Node").finally(inBrowser.close);
} else console.error("The browser UI is not measured: it needs chromium.");
await rig.close();
