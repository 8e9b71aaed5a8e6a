import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import which from "which";
import { UserError } from "../../core/user-error";
import { loadCa } from "../ca";
import { type Launched, supervise } from "./process";
import { CHECK_URL, type LaunchTarget } from "./target";

export function browserCandidates(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  if (env["CHROME_PATH"]) return [env["CHROME_PATH"]];
  if (platform === "darwin") {
    return ["Google Chrome", "Chromium", "Microsoft Edge"].flatMap((name) =>
      ["", homedir()].map((root) => `${root}/Applications/${name}.app/Contents/MacOS/${name}`),
    );
  }
  if (platform === "win32") {
    const roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].flatMap((name) => env[name] ?? []);
    const programs = [
      "Google/Chrome/Application/chrome.exe",
      "Chromium/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
    ];
    return programs.flatMap((program) => roots.map((root) => path.win32.join(root, program)));
  }
  return [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
  ];
}

function browserArguments(proxy: string, spki: string, profile: string): string[] {
  return [
    `--user-data-dir=${profile}`,
    `--proxy-server=${proxy}`,
    "--proxy-bypass-list=<-loopback>",
    // Despite its name, this accepts only chains that hold this one key.
    `--ignore-certificate-errors-spki-list=${spki}`,
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    // The browser's own requests would fill the list of unwatched hosts.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Chromium does not start as root otherwise.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    CHECK_URL,
  ];
}

/** Opens a browser that uses the proxy, with a profile that is deleted when it closes. */
export async function openBrowser(target: LaunchTarget): Promise<Launched> {
  const browser = browserCandidates(process.platform, process.env).find((name) =>
    which.sync(name, { nothrow: true }),
  );
  if (!browser)
    throw new UserError(
      "Found no Chrome, Chromium or Edge. Install one, or set CHROME_PATH to its program file.",
    );
  const { spki } = await loadCa();
  const profile = await mkdtemp(path.join(tmpdir(), "retryscope-browser-"));
  const removeProfile = (): Promise<void> => rm(profile, { recursive: true, force: true, maxRetries: 5 });
  const command = [browser, ...browserArguments(target.proxy, spki, profile)];
  const launched = await supervise({ command, onOutput: () => {} }, process.env).catch(
    async (error: unknown) => {
      await removeProfile();
      throw error;
    },
  );
  const exited = launched.exited.finally(removeProfile);
  return {
    exited,
    async stop() {
      await Promise.all([launched.stop(), exited]);
    },
  };
}
