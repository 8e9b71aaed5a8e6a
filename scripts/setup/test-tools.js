import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createCommand, hasMicromamba } from "./conda.js";
import { hasDisplay } from "./display.js";
import { cacheFolder, run, runsQuietly } from "./project.js";

/** Debian packages, each with the program or library that shows it to be installed. */
const SYSTEM_TOOLS = [
  { apt: "xvfb", program: "xvfb-run", headlessOnly: true },
  { apt: "xauth", program: "xauth", headlessOnly: true },
  { apt: "libgtk-3-0t64 | libgtk-3-0", library: "libgtk-3.so.0" },
  { apt: "libasound2t64 | libasound2", library: "libasound.so.2" },
  { apt: "libnss3", library: "libnss3.so" },
  { apt: "libgbm1", library: "libgbm.so.1" },
  { apt: "bsdutils", program: "script" },
  { apt: "procps", program: "ps" },
  { apt: "default-jdk-headless", program: "javac" },
  ...["chromium", "curl", "fish", "git", "openssl", "wget", "xterm", "zsh"].map((name) => ({
    apt: name,
    program: name,
  })),
];

/** Each gets a conda-forge environment of its own in the cache folder, unless `probe` succeeds without it. */
const CONDA_TOOLS = {
  python: {
    specs: ["python=3.12", "requests", "httpx", "aiohttp", "urllib3", "openai"],
    probe: ["python3", "-c", "import requests, httpx, aiohttp, urllib3, openai"],
  },
  go: { specs: ["go-nocgo"], probe: ["go", "version"] },
  dotnet: { specs: ["dotnet-sdk=10"], probe: ["dotnet", "--list-sdks"], bin: "lib/dotnet" },
  powershell: { specs: ["powershell"], probe: ["pwsh", "-Version"] },
  actionlint: { specs: ["actionlint"], probe: ["actionlint", "-version"] },
  mitmproxy: { specs: ["mitmproxy"], probe: ["mitmdump", "--version"], benchOnly: true },
};

/** The variables that put the conda-forge tools in reach, and keep them off the network. */
export function toolEnvironment() {
  const folders = Object.entries(CONDA_TOOLS)
    .map(([name, { bin = "bin" }]) => join(cacheFolder, name, bin))
    .filter((folder) => existsSync(folder));
  const dotnet = join(cacheFolder, "dotnet", CONDA_TOOLS.dotnet.bin);
  return {
    ...(existsSync(dotnet) && { DOTNET_ROOT: dotnet }),
    PATH: [...new Set([...folders, ...process.env.PATH.split(delimiter)])].join(delimiter),
    DOTNET_CLI_TELEMETRY_OPTOUT: "true",
    POWERSHELL_TELEMETRY_OPTOUT: "true",
    POWERSHELL_UPDATECHECK: "Off",
  };
}

/** Installs what it may of the programs that the tests drive, and says how to get the rest. */
export function ensureTestTools() {
  ensureSystemTools(SYSTEM_TOOLS);
  ensureCondaTools(Object.keys(CONDA_TOOLS).filter((name) => !CONDA_TOOLS[name].benchOnly));
}

export function ensureBenchTools() {
  ensureSystemTools(SYSTEM_TOOLS.filter(({ library, headlessOnly }) => library ?? headlessOnly));
  ensureCondaTools(["mitmproxy"]);
}

function ensureSystemTools(tools) {
  if (process.platform !== "linux") return;
  const libraries = spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout ?? "";
  const missing = tools
    .filter(({ headlessOnly }) => !(headlessOnly && hasDisplay()))
    .filter(({ program, library }) =>
      program ? !runsQuietly(["sh", "-c", `command -v ${program}`]) : !libraries.includes(library),
    )
    .map(({ apt }) => apt)
    .join(", ");
  if (missing === "") return;

  const install = `apt-get satisfy -y --no-install-recommends "${missing}"`;
  if (process.getuid() === 0 && existsSync("/etc/debian_version")) {
    console.error(`Installing ${missing}...`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    if (run([`apt-get update -qq; ${install} -qq`], { shell: true, env })) return;
  }
  console.error(`Some tests will be skipped. On Debian, this installs what they need:\n  sudo ${install}`);
}

function ensureCondaTools(names) {
  const env = { ...process.env, ...toolEnvironment() };
  const missing = names.filter((name) => !runsQuietly(CONDA_TOOLS[name].probe, { env }));
  const failed = hasMicromamba() ? missing.filter((name) => !installCondaTool(name)) : missing;
  if (failed.length > 0) {
    const specs = failed.flatMap((name) => CONDA_TOOLS[name].specs).join(" ");
    console.error(
      `What needs these will be skipped; with micromamba on PATH they install themselves: ${specs}`,
    );
  }
  Object.assign(process.env, toolEnvironment());
}

function installCondaTool(name) {
  console.error(`Installing ${name} from conda-forge...`);
  return run(createCommand(join(cacheFolder, name), CONDA_TOOLS[name].specs));
}
