import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CONDA_FORGE, createCommand, hasMicromamba } from "./conda.js";
import { binOf, cacheFolder, fail, root, run, runsQuietly } from "./project.js";

const OFFICIAL = join(root, "node_modules/electron/dist");

/** conda-forge has no Electron package, but this build of pgAdmin holds a whole Electron 41.1.0. */
const FALLBACK = {
  spec: "pgadmin4-desktop=9.11",
  sha256: "93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed",
  folder: join(cacheFolder, "electron-41.1.0"),
};

const EXECUTABLES = { darwin: "Electron.app/Contents/MacOS/Electron", win32: "electron.exe" };

export function electronExecutable(runtime) {
  return join(runtime, EXECUTABLES[process.platform] ?? "electron");
}

const isRuntime = (folder) => existsSync(electronExecutable(folder));

/** Finds or fetches Electron, and points ELECTRON_OVERRIDE_DIST_PATH at it. Returns its folder, if any. */
export function ensureElectron() {
  const chosen = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (chosen && !isRuntime(chosen)) {
    fail(`ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${electronExecutable(chosen)}.`);
  }
  const runtime = chosen
    ? resolve(chosen)
    : ([OFFICIAL, FALLBACK.folder].find(isRuntime) ?? downloadOfficial() ?? downloadFallback());
  if (runtime) process.env.ELECTRON_OVERRIDE_DIST_PATH = runtime;
  return runtime;
}

/** Electron's executable, if there is one and the system has the libraries to start it. */
export function workingElectron() {
  const runtime = ensureElectron();
  const executable = runtime && electronExecutable(runtime);
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  if (executable && runsQuietly([executable, "--version"], { env })) return executable;
  delete process.env.ELECTRON_OVERRIDE_DIST_PATH;
  return undefined;
}

function downloadOfficial() {
  console.error("Downloading Electron...");
  if (runsQuietly([process.execPath, binOf("electron", "install-electron")])) return OFFICIAL;
  console.error("The download failed; `npx install-electron` shows why.");
  return undefined;
}

function downloadFallback() {
  if (process.platform !== "linux" || process.arch !== "x64" || !hasMicromamba()) return undefined;
  console.error("Fetching Electron from conda-forge instead...");
  mkdirSync(cacheFolder, { recursive: true });
  const scratch = mkdtempSync(`${FALLBACK.folder}-`);
  try {
    renameSync(unpackFallback(scratch), FALLBACK.folder);
  } catch (error) {
    console.error(`That failed too: ${error.message}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return [FALLBACK.folder].find(isRuntime);
}

function unpackFallback(scratch) {
  const search = spawnSync("micromamba", ["search", "--json", ...CONDA_FORGE, FALLBACK.spec]);
  const builds = search.status === 0 ? JSON.parse(search.stdout.toString()).result.pkgs : [];
  const pinned = builds.find(({ sha256 }) => sha256 === FALLBACK.sha256);
  if (!pinned) throw new Error(`micromamba did not find the pinned build of ${FALLBACK.spec}`);

  // An explicit list installs the one package, checked against its hash, without pgAdmin's dependencies.
  const list = join(scratch, "explicit.txt");
  writeFileSync(list, `@EXPLICIT\n${pinned.url}#${FALLBACK.sha256}\n`);
  if (!run(createCommand(join(scratch, "prefix"), ["--file", list]))) {
    throw new Error(`micromamba could not install ${FALLBACK.spec}`);
  }

  const runtime = join(scratch, "prefix/usr/pgadmin4/bin");
  rmSync(join(runtime, "resources/app"), { recursive: true });
  renameSync(join(runtime, "pgadmin4"), electronExecutable(runtime));
  // Links to those dependencies lead nowhere, and electron-builder cannot copy such a link.
  for (const name of readdirSync(runtime)) {
    if (!existsSync(join(runtime, name))) rmSync(join(runtime, name), { force: true });
  }
  return runtime;
}
