import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { Inspector } from "../engine/inspector/inspector";
import { controlRoutes, sendFile } from "./control-routes";
import { readJson, type Routes } from "./server";

/** The UI's contract over HTTP, beside the control API. */
export function uiRoutes(inspector: Inspector): Routes {
  return {
    ...controlRoutes({
      get settingsInEffect() {
        return inspector.capture?.settingsInEffect ?? inspector.settings;
      },
      get session() {
        return inspector.capture?.session ?? inspector.shownSession;
      },
      update: (patch) => inspector.call("updateSettings", patch),
      throttleNext: (count) => inspector.call("throttleNext", { count }),
      resetLimits: () => inspector.call("resetLimits"),
    }),
    "POST /api/call/*": async ({ request, url }) => ({
      result: await inspector.call(path.posix.basename(url.pathname), await readJson(request)),
    }),
    "GET /api/events": ({ response }) => {
      response.writeHead(200, { "content-type": "application/x-ndjson" });
      response.on(
        "close",
        inspector.subscribe((event) => response.write(`${JSON.stringify(event)}\n`)),
      );
    },
    "POST /api/download": async ({ request, response }) => {
      const { name, chunks } = await inspector.download(await readJson(request));
      await sendFile(response, name, chunks);
    },
    "POST /api/open": async ({ request, url }) => {
      const folder = await mkdtemp(path.join(tmpdir(), "retryscope-upload-"));
      try {
        const file = path.join(folder, "upload");
        await pipeline(request, createWriteStream(file));
        await inspector.openFile(file, url.searchParams.get("name") ?? "upload");
        return {};
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  };
}
