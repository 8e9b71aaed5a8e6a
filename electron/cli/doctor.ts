import type { Command } from "commander";
import type { DoctorCheck } from "../core/contract";
import { plural } from "../core/format";
import { portOption } from "./options";
import { coloursOf, plain, TONES } from "./terminal-style";

const NAME_WIDTH = 20;
const TONE_OF = { ok: "pass", failed: "fail", skipped: "note" } as const;

export function register(program: Command): void {
  program
    .command("doctor")
    .description("check the port, the CA, and that each installed runtime reaches the proxy")
    .addOption(portOption())
    .option("--json", "print the checks as JSON")
    .action(async ({ port, json }: { port: number; json?: boolean }) => {
      const { runDoctor } = await import("../engine/launch/doctor");
      const colours = coloursOf(process.stdout);
      const print = ({ name, status, detail }: DoctorCheck): void => {
        const { sign, colour } = TONES[TONE_OF[status]];
        const text = status === "failed" ? plain(detail) : colours.dim(plain(detail));
        console.log(`${colours[colour](sign)} ${name.padEnd(NAME_WIDTH)} ${text}`);
      };

      const checks = await runDoctor({ port, onCheck: json ? undefined : print });
      const failed = checks.filter(({ status }) => status === "failed").length;
      if (json) console.log(JSON.stringify({ checks }, null, 2));
      else console.log(failed > 0 ? `\n${plural(failed, "check")} failed.` : "\nNo problems found.");
      process.exitCode = failed > 0 ? 1 : 0;
    });
}
