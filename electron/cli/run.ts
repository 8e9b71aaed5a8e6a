import type { Command } from "commander";
import { addCaptureOptions, addOutcomeOptions, settingsFrom, type OutcomeOptions } from "./options";

export function register(program: Command): void {
  addOutcomeOptions(addCaptureOptions(program.command("run")))
    .description("run a command through the proxy, print the findings and exit with the verdict")
    .usage("[options] -- <command...>")
    .argument("<command...>")
    .passThroughOptions()
    .action(async (command: string[], options: OutcomeOptions) => {
      const [{ startTerminalCapture }, { launch }] = await Promise.all([
        import("./terminal-capture"),
        import("../engine/launch/process"),
      ]);
      const { capture, finish } = await startTerminalCapture(
        settingsFrom(options, { port: 0 }),
        options,
        command,
      );
      const launched = await launch(capture.target, { command }).catch(async (error: unknown) => {
        await capture.discard();
        throw error;
      });
      process.exitCode = await finish(await launched.exited);
    });
}
