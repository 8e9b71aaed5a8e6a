import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { UserError } from "../core/user-error";
import { addOutcomeOptions, collect, numberFrom, type OutcomeOptions } from "./options";

interface Options extends OutcomeOptions {
  preset?: string[];
  tolerance?: number;
}

function showProgress(fraction: number): void {
  if (process.stderr.isTTY) process.stderr.write(`Reading: ${Math.floor(fraction * 100)} %\r`);
}

async function report(file: string, folder: string, options: Options): Promise<number> {
  const [{ openTraffic }, { formatOfFile, writeReport }, { buildReport }, { conclude, printSummary }] =
    await Promise.all([
      import("../engine/har/open-traffic"),
      import("../engine/reports/write"),
      import("../core/report/report"),
      import("./terminal"),
    ]);
  const { report: outputs = [], preset: presets, tolerance: toleranceMs, json } = options;
  outputs.forEach(formatOfFile);
  if (outputs.some((output) => path.resolve(output) === path.resolve(file)))
    throw new UserError(`The report would overwrite ${file}: give it another name.`);

  const session = await openTraffic(file, { presets, toleranceMs, folder, onProgress: showProgress }).finally(
    () => {
      if (process.stderr.isTTY) process.stderr.clearLine(0);
    },
  );
  const { state } = session;
  if (state.header.origin === "capture" && (presets || toleranceMs !== undefined))
    console.error(
      "retryscope: this is a capture of Retryscope's, so it keeps the presets and tolerance that it had",
    );
  printSummary(state, json ? process.stderr : process.stdout);
  if (json) console.log(JSON.stringify(buildReport(state)));
  for (const output of outputs) await writeReport(session, output);
  return conclude(state.summary(), options);
}

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("judge a HAR file or a stored session, and write reports")
    .argument("<file>")
    .option(
      "--preset <name|file>",
      "read a HAR's unknown hosts as this API; repeatable (default: by host, else generic)",
      collect,
    )
    .option("--tolerance <ms>", "how early a retry in a HAR may be (default: 100)", numberFrom(0, 60_000));
  addOutcomeOptions(command).action(async (file: string, options: Options) => {
    // An import is a session while it is being read, but it does not join the history.
    const folder = await mkdtemp(path.join(tmpdir(), "retryscope-"));
    process.exitCode = await report(file, folder, options).finally(() =>
      rm(folder, { recursive: true, force: true }),
    );
  });
}
