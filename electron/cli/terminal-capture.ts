import { commandTitle } from "../core/report/command-title";
import { buildReport } from "../core/report/report";
import type { Settings } from "../core/settings";
import { messageOf } from "../core/user-error";
import { Capture } from "../engine/capture/capture";
import { loadPreset, watchPresetFiles } from "../engine/presets/load";
import { formatOfFile, writeReport } from "../engine/reports/write";
import type { OutcomeOptions } from "./options";
import { conclude, followSession, printSummary } from "./terminal";
import { plain } from "./terminal-style";

const LIVE_LINES_MS = 50;

export interface TerminalCapture {
  capture: Capture;
  /** Stops the capture, prints and writes its outcome, and gives the exit code. */
  finish: (commandExitCode?: number) => Promise<number>;
}

const warn = (message: string): void => console.error(`retryscope: ${plain(message)}`);

/** A capture that tells its story on stderr, which leaves stdout to the command and to JSON. */
export async function startTerminalCapture(
  settings: Settings,
  options: OutcomeOptions,
  command?: string[],
): Promise<TerminalCapture> {
  options.report?.forEach(formatOfFile);
  const loaded = await Promise.all(settings.presets.map(loadPreset));
  loaded.flatMap(({ warnings }) => warnings).forEach(warn);
  let liveTimer: NodeJS.Timeout | undefined;
  const printNews = (): void => {
    clearTimeout(liveTimer);
    liveTimer = undefined;
    live.flush();
  };
  const presets = loaded.map(({ preset }) => preset);
  const capture = await Capture.start({
    settings,
    title: command && commandTitle(command, presets),
    presets,
    onProblem: ({ message }) => warn(message),
    onTraffic: () => (liveTimer ??= setTimeout(printNews, LIVE_LINES_MS)),
  });
  const live = followSession(capture.session.state, process.stderr);
  if (settings.watch.length === 0 && capture.presets.every(({ urls }) => urls.length === 0)) {
    warn("this preset has no URLs of its own: add --watch 'https://api.example.com/*'");
  }
  const files = loaded.flatMap((preset) => preset.files);
  const stopWatching =
    files.length > 0 ? watchPresetFiles(files, () => void reloadPresets(capture)) : undefined;

  async function finish(commandExitCode?: number): Promise<number> {
    stopWatching?.();
    await capture.stop({ appEnded: commandExitCode !== undefined });
    const { session } = capture;
    printNews();
    printSummary(session.state, process.stderr);
    if (commandExitCode) console.error(`The command exited with code ${commandExitCode}.`);
    for (const file of options.report ?? []) await writeReport(session, file);
    // The command's output may not have ended its line.
    const lineBreak = commandExitCode === undefined ? "" : "\n";
    if (options.json) console.log(lineBreak + JSON.stringify(buildReport(session.state)));
    return conclude(session.state.summary(), options, Boolean(commandExitCode));
  }
  return { capture, finish };
}

async function reloadPresets(capture: Capture): Promise<void> {
  try {
    const loaded = await Promise.all(capture.settings.presets.map(loadPreset));
    await capture.update(
      {},
      loaded.map(({ preset }) => preset),
    );
    warn("reloaded the presets");
  } catch (error) {
    warn(`keeping the last good preset. ${messageOf(error)}`);
  }
}
