import { chmodSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { browserCandidates, openBrowser } from "../../../electron/engine/launch/browser";
import { has } from "../../support/requirements";
import { startUpstream } from "../../support/upstream";
import { API, folderWith, startCalmCapture, urlsSeenBy } from "./support";

afterEach(() => void vi.unstubAllEnvs());

test.skipIf(!has("chromium"))(
  "Chromium trusts our CA alone, proxies localhost, and leaves no profile",
  async () => {
    const stranger = await startUpstream((_request, response) => response.end());
    const page = `<script>
    const tryFetch = (url) => fetch(url, { mode: "no-cors" }).then(() => "accepted", () => "refused");
    Promise.all([tryFetch("${API}/a"), tryFetch("${stranger.url}")]).then((results) => fetch("/api/" + results));
  </script>`;
    const site = await startUpstream(
      (_request, response) => response.setHeader("content-type", "text/html").end(page),
      { secure: false },
    );
    const capture = await startCalmCapture({ watch: [`${API}/*`, `${site.url}/api/*`] });

    // The real browser with our arguments, but headless and on the test's page instead of the start page.
    const folder = folderWith({
      browser: `#!/bin/bash\nprintf '%s\\n' "$@" > "$0.args"\nexec chromium "\${@:1:$#-1}" --headless --remote-debugging-port=0 ${site.url}\n`,
    });
    chmodSync(path.join(folder, "browser"), 0o700);
    vi.stubEnv("CHROME_PATH", path.join(folder, "browser"));

    const browser = await openBrowser(capture.target);
    const profile = () =>
      /--user-data-dir=(.*)/.exec(readFileSync(path.join(folder, "browser.args"), "utf8"))[1];
    try {
      await expect
        .poll(() => urlsSeenBy(capture), { timeout: 45_000 })
        .toEqual([`${API}/a`, `${site.url}/api/accepted,refused`]);
      expect(existsSync(profile())).toBe(true);
    } finally {
      await browser.stop();
    }
    expect(existsSync(profile())).toBe(false);
  },
);

test("having no browser is said plainly", async () => {
  vi.stubEnv("CHROME_PATH", "/no/such/browser");
  await expect(openBrowser((await startCalmCapture()).target)).rejects.toThrow(
    "Found no Chrome, Chromium or Edge",
  );
});

test("knows where macOS and Windows keep their browsers", () => {
  expect(browserCandidates("darwin", {})).toContain(
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  );
  expect(browserCandidates("win32", { "ProgramFiles(x86)": "C:\\Programs" })).toContain(
    String.raw`C:\Programs\Microsoft\Edge\Application\msedge.exe`,
  );
});
