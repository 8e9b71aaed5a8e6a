import type { Command } from "commander";
import {
  addCaptureOptions,
  addOutcomeOptions,
  collect,
  numberFrom,
  type OutcomeOptions,
  settingsFrom,
} from "./options";
import { untilInterrupted } from "./until-interrupted";

interface Options extends OutcomeOptions {
  scenario?: string[];
  jobs?: number;
  thorough?: boolean;
  timeout?: number;
}

/** Each scenario sets these itself. They are accepted, so that `run` and `audit` can share a script's options. */
const OVERRIDDEN = /^--(?:failure-rate|fault|max-faults|retry-after|retry-after-format|limit|seed|port)$/;

async function audit(command: string[], options: Options): Promise<number> {
  const [
    { runAudit },
    reports,
    { buildAuditReport },
    { followAudit, printScorecard },
    { conclude, printVerdict },
  ] = await Promise.all([
    import("../engine/audit/audit"),
    import("../engine/reports/write"),
    import("../core/audit/report"),
    import("./terminal-audit"),
    import("./terminal"),
  ]);
  const { report: files = [], json, scenario: scenarios = [], jobs, thorough = false, timeout } = options;
  files.forEach(reports.formatOfFile);
  const interrupt = new AbortController();
  void untilInterrupted().then(() => interrupt.abort());
  const progress = await runAudit({
    command,
    settings: settingsFrom(options),
    scenarios,
    jobs,
    thorough,
    timeoutSeconds: timeout,
    signal: interrupt.signal,
    onProgress: followAudit(process.stderr),
  });

  const report = buildAuditReport(progress);
  const stream = json ? process.stderr : process.stdout;
  printScorecard(progress, stream);
  printVerdict(report, stream);
  if (json) console.log(JSON.stringify(report));
  for (const file of files)
    await reports.writeChunks(file, reports.auditReportChunks(progress, reports.formatOfFile(file)));

  const count = (wanted: string): number =>
    report.scenarios.filter(({ verdict }) => verdict === wanted).length;
  return conclude(
    { verdict: report.verdict, violations: count("fail"), warnings: count("warn") },
    options,
    progress.scenarios.some(({ result }) => result?.commandFailed),
  );
}

export function register(program: Command): void {
  const command = program
    .command("audit")
    .description("run a command once for each throttling scenario and print a scorecard")
    .usage("[options] -- <command...>")
    .argument("<command...>")
    .passThroughOptions()
    .option("--scenario <id>", "run only this scenario; repeatable", collect)
    .option("--jobs <n>", "how many runs go side by side (default: 4)", numberFrom(1, 64, { whole: true }))
    .option("--thorough", "sit out long waits instead of watching them briefly")
    .option(
      "--timeout <seconds>",
      "stop a command that is silent for this long when it need not wait (default: 15)",
      numberFrom(1, 86_400),
    );
  addOutcomeOptions(addCaptureOptions(command)).action(async (words: string[], options: Options) => {
    const ignored = overridden.filter((option) => option.attributeName() in options).map(({ long }) => long);
    if (ignored.length > 0)
      console.error(`retryscope: ignoring ${ignored.join(", ")}: each scenario chooses its own faults`);
    process.exitCode = await audit(words, options);
  });
  const overridden = command.options
    .filter(({ long = "" }) => OVERRIDDEN.test(long))
    .map((option) => option.hideHelp());
}
