import { type Command, Option } from "commander";
import { type Shell, SHELLS } from "../core/contract";
import { UserError } from "../core/user-error";
import type { LaunchTarget } from "../engine/launch/target";
import { portOption } from "./options";

const USAGE = `
Apply the output in the shell from which you start your app:
  bash, zsh    eval "$(retryscope env)"
  fish         retryscope env --shell fish | source
  PowerShell   retryscope env --shell powershell | Invoke-Expression
  cmd          for /f "delims=" %i in ('retryscope env --shell cmd') do @%i`;

async function targetAt(port: number): Promise<LaunchTarget> {
  if (port === 0) throw new UserError("env needs the port of the proxy, so --port cannot be 0.");
  const { askProxy, proxyAt } = await import("../engine/launch/running-proxy");
  const found = await askProxy(port);
  if (found === "foreign")
    throw new UserError(`Port ${port} belongs to another program. Give Retryscope's port with --port.`);
  if (found !== "free") return found;

  const [{ loadCa }, { listPresets }] = await Promise.all([
    import("../engine/ca"),
    import("../engine/presets/load"),
  ]);
  const [{ certFile }, { presets }] = await Promise.all([loadCa(), listPresets()]);
  console.error(
    `Nothing is capturing on port ${port} yet. With these variables, requests fail until you start a capture.`,
  );
  return { proxy: proxyAt(port), caFile: certFile, urls: presets.flatMap(({ preset }) => preset.urls) };
}

export function register(program: Command): void {
  program
    .command("env")
    .description("print the variables that lead a shell's commands to the proxy")
    .addOption(new Option("--shell <name>", "the syntax to print (default: your shell's)").choices(SHELLS))
    .addOption(portOption())
    .addHelpText("after", USAGE)
    .action(async ({ shell, port }: { shell?: Shell; port: number }) => {
      const { defaultShell, formatEnvironment, launchEnvironment } =
        await import("../engine/launch/environment");
      const variables = await launchEnvironment(await targetAt(port));
      process.stdout.write(formatEnvironment(variables, shell ?? defaultShell()));
    });
}
