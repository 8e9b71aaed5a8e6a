import type { Download } from "../../electron/core/contract";
import type { ReportFormat } from "../../electron/core/report/types";
import { bridge } from "../bridge/bridge";
import { useApp } from "../state/app-store";
import { showTraffic } from "../state/layout-store";
import { tryAction, hideToast, showToast } from "../state/toasts";

/** A quicker task ends before it is announced. */
const SLOW_MS = 400;

async function announcing<Result>(message: string, task: Promise<Result>): Promise<Result> {
  const timer = setTimeout(() => showToast("busy", message), SLOW_MS);
  try {
    return await task;
  } finally {
    clearTimeout(timer);
    hideToast();
  }
}

export function save(download: Download): void {
  void tryAction(async () => {
    const name = await announcing("Saving…", bridge.save(download));
    if (name !== null) showToast("done", `Saved ${name}`);
  });
}

export function exportReport(format: ReportFormat, includeBodies = false): void {
  save({ kind: "report", format, includeBodies });
}

export function openFile(file: File | undefined): void {
  if (!file) return;
  const { settings } = useApp.getState();
  void tryAction(async () => {
    await announcing(`Reading ${file.name}…`, bridge.open(file));
    const isPreset = useApp.getState().settings.presets.join() !== settings.presets.join();
    if (isPreset) showToast("done", `Now using ${file.name}`);
    else showTraffic();
  });
}

export function chooseFile(): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".har,.jsonl,.json,.jsonc",
  });
  input.addEventListener("change", () => openFile(input.files?.[0]));
  input.click();
}
