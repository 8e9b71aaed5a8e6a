import type { Finding, Verdict } from "../core/judge/types";
import type { Summary } from "../core/session/types";
import { DEFAULT_SETTINGS, patchSettings, type Settings } from "../core/settings";
import { Capture } from "../engine/capture/capture";
import { launchEnvironment } from "../engine/launch/environment";
import { launch } from "../engine/launch/process";
import { writeReport } from "../engine/reports/write";

export type { Finding, Rule, Severity, Verdict } from "../core/judge/types";
export type { Summary } from "../core/session/types";
export type { Settings } from "../core/settings";

export interface CaptureReport {
  verdict: Verdict;
  summary: Summary;
  findings: Finding[];
}

export interface RunningCapture {
  /** `http://127.0.0.1:PORT` */
  readonly proxy: string;
  /** The certificate that clients must trust. */
  readonly caFile: string;
  /** Add these to a child process's environment and its requests go through the proxy. */
  readonly env: Record<string, string>;
  /** Runs a command with that environment. A string runs in the shell. */
  run(
    command: string | string[],
    options?: { folder?: string },
  ): Promise<{ exitCode: number; output: string }>;
  /** Takes effect on the next request. */
  update(settings: Partial<Settings>): Promise<void>;
  /** Throttles the next requests whatever the failure rate. */
  throttleNext(count?: number): void;
  resetLimits(): void;
  report(): CaptureReport;
  /** In the format of its extension: `.html`, `.json`, `.md`, `.har` or `.xml`. */
  writeReport(file: string): Promise<void>;
  /** Takes the app to have ended, so a throttled call that was not retried gave up. */
  stop(): Promise<CaptureReport>;
}

/** Starts the proxy in this process, on a free port unless `port` is given. */
export async function startCapture(settings: Partial<Settings> = {}): Promise<RunningCapture> {
  const capture = await Capture.start({
    settings: patchSettings({ ...DEFAULT_SETTINGS, port: 0 }, settings),
  });
  const report = (): CaptureReport => {
    const { state } = capture.session;
    const summary = state.summary();
    return { verdict: summary.verdict, summary, findings: state.findings() };
  };
  return {
    proxy: capture.proxy,
    caFile: capture.caFile,
    env: await launchEnvironment(capture.target),
    async run(command, { folder } = {}) {
      let output = "";
      const { exited } = await launch(capture.target, {
        command,
        folder,
        onOutput: (text) => (output += text),
      });
      return { exitCode: await exited, output };
    },
    update: (patch) => capture.update(patch),
    throttleNext: (count = 1) => capture.throttleNext(count),
    resetLimits: () => capture.resetLimits(),
    report,
    writeReport: (file) => writeReport(capture.session, file),
    async stop() {
      await capture.stop({ appEnded: true });
      return report();
    },
  };
}
