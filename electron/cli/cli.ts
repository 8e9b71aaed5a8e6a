#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { UserError } from "../core/user-error";
import * as audit from "./audit";
import * as ca from "./ca";
import * as doctor from "./doctor";
import * as env from "./env";
import { EXIT } from "./options";
import * as presets from "./presets";
import * as report from "./report";
import * as run from "./run";
import * as start from "./start";
import { plain } from "./terminal-style";
import * as web from "./web";

const EXIT_CODES = `
Exit codes, first that applies:
  2  bad usage or configuration
  1  a finding at --fail-on
  4  the command itself failed
  3  inconclusive: nothing was tested
  0  pass

Example:
  retryscope run --preset openai --offline -- node app.js`;

const program = new Command("retryscope")
  .description(`${description}. With no command, opens the window.`)
  .version(version)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError: (text, write) =>
      write(
        `retryscope: ${text
          .replace(/^error: /, "")
          .trim()
          .replaceAll("\n", " ")}\n`,
      ),
  })
  .addHelpText("after", EXIT_CODES);

for (const command of [run, start, audit, report, web, presets, env, doctor, ca]) command.register(program);

async function main(): Promise<void> {
  if (process.argv.length > 2) await program.parseAsync(process.argv, { from: "node" });
  else await (await import("./window")).openWindow();
}

// A reader that has had enough, as in `retryscope ... | head`, must not end a capture.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

main().catch((error: unknown) => {
  if (error instanceof UserError)
    console.error(
      `retryscope: ${error.message
        .split("\n")
        .map((line) => plain(line))
        .join("\n")}`,
    );
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.pass : EXIT.usage;
});
