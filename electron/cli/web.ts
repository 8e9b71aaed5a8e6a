import type { Command } from "commander";
import { addCaptureOptions, numberFrom } from "./options";

export function register(program: Command): void {
  addCaptureOptions(program.command("web"))
    .description("serve the same UI to a browser, for SSH, WSL and containers")
    .option("--ui-port <n>", "the UI's port (default: a free one)", numberFrom(0, 65_535, { whole: true }))
    .option("--json", "print the address and token as JSON")
    .action(async (options: object) => (await import("./web-ui")).serveUi(options));
}
