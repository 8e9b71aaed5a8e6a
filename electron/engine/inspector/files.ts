import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { AppState, Download } from "../../core/contract";
import { UserError } from "../../core/user-error";
import { loadCa } from "../ca";
import { auditReportChunks, reportChunks } from "../reports/write";
import type { Viewer } from "./viewer";

export interface DownloadFile {
  name: string;
  chunks: AsyncIterable<string>;
}

const HEAD_BYTES = 4096;

/** HAR files, presets and Dev Proxy configurations can all be named `.json`, so the contents decide. */
export async function isPresetFile(file: string): Promise<boolean> {
  if (!/\.jsonc?$/i.test(file)) return false;
  const head = await buffer(createReadStream(file, { end: HEAD_BYTES }));
  // Without its zero bytes, a UTF-16 HAR is known for one too, and its reader can say what is wrong.
  return !/"log"\s*:\s*\{|"retryscope-session"/.test(head.toString().replaceAll("\0", ""));
}

export async function prepareDownload(
  download: Download,
  state: AppState,
  viewer: Viewer,
): Promise<DownloadFile> {
  switch (download.kind) {
    case "ca":
      return { name: "retryscope-ca.pem", chunks: createReadStream((await loadCa()).certFile, "utf8") };
    case "audit":
      if (!state.audit) throw new UserError("There is no audit yet.");
      return {
        name: `retryscope-audit.${download.format}`,
        chunks: auditReportChunks(state.audit, download.format),
      };
    case "report": {
      const { session } = viewer;
      return {
        name: `retryscope-${session.id}.${download.format}`,
        chunks: reportChunks(session, download.format, { includeBodies: download.includeBodies }),
      };
    }
  }
}
