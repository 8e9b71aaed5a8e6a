import path from "node:path";
import { dialog, type BrowserWindow, type FileFilter } from "electron";
import { FORMAT_LABELS } from "../core/report/format-labels";
import { REPORT_FORMATS, type ReportFormat } from "../core/report/types";
import { messageOf } from "../core/user-error";
import { parseDownload } from "../engine/inspector/inputs";
import type { Inspector } from "../engine/inspector/inspector";
import { formatOfFile, writeChunks } from "../engine/reports/write";

function reportFilters(first: ReportFormat): FileFilter[] {
  const formats = new Set([first, ...REPORT_FORMATS]);
  return [...formats].map((format) => ({ name: FORMAT_LABELS[format], extensions: [format] }));
}

/** Asks where to save. The extension chosen there picks a report's format. */
export async function saveDownload(
  inspector: Inspector,
  window: BrowserWindow,
  input: unknown,
): Promise<string | null> {
  const asked = parseDownload(input);
  const { name } = await inspector.download(asked);
  const filters =
    asked.kind === "ca" ? [{ name: "Certificate", extensions: ["pem"] }] : reportFilters(asked.format);
  const { canceled, filePath } = await dialog.showSaveDialog(window, { defaultPath: name, filters });
  if (canceled || !filePath) return null;
  const file = path.extname(filePath) ? filePath : filePath + path.extname(name);
  const { chunks } = await inspector.download(
    asked.kind === "ca" ? asked : { ...asked, format: formatOfFile(file) },
  );
  await writeChunks(file, chunks);
  return path.basename(file);
}

export async function chooseFolder(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, { properties: ["openDirectory"] });
  return filePaths[0] ?? null;
}

export async function openFile(inspector: Inspector, window: BrowserWindow, file: string): Promise<void> {
  try {
    await inspector.openFile(file);
  } catch (error) {
    const message = `${path.basename(file)} could not be opened.`;
    await dialog.showMessageBox(window, { type: "error", message, detail: messageOf(error) });
  }
}

export async function chooseAndOpenFile(inspector: Inspector, window: BrowserWindow): Promise<void> {
  const filters = [
    { name: "HAR files, sessions and presets", extensions: ["har", "jsonl", "json", "jsonc"] },
  ];
  const { filePaths } = await dialog.showOpenDialog(window, { properties: ["openFile"], filters });
  if (filePaths[0]) await openFile(inspector, window, filePaths[0]);
}
