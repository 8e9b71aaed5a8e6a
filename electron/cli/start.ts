import type { Command } from "commander";
import { addCaptureOptions, addOutcomeOptions, settingsFrom, type OutcomeOptions } from "./options";
import { untilInterrupted } from "./until-interrupted";

export function register(program: Command): void {
  addOutcomeOptions(addCaptureOptions(program.command("start")))
    .description("run the proxy without a window, until Ctrl+C")
    .action(async (options: OutcomeOptions) => {
      const [{ startTerminalCapture }, { serve }, { controlRoutes }] = await Promise.all([
        import("./terminal-capture"),
        import("../web/server"),
        import("../web/control-routes"),
      ]);
      const { capture, finish } = await startTerminalCapture(settingsFrom(options), options);
      const server = await serve({ routes: controlRoutes(capture) });
      const interrupted = untilInterrupted();
      const { proxy, caFile } = capture;
      const { url: control, token } = server;
      if (options.json)
        console.log(JSON.stringify({ proxy, caFile, session: capture.session.file, control, token }));
      else {
        console.log(`Proxy        ${proxy}\nCA           ${caFile}\nControl API  ${control}  token ${token}`);
        console.log(
          `\nConnect a shell with: eval "$(retryscope env --port ${new URL(proxy).port})"\nCtrl+C stops.`,
        );
      }
      await interrupted;
      await server.close();
      process.exitCode = await finish();
    });
}
