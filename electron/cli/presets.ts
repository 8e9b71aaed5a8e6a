import type { Command } from "commander";

const actions = (): Promise<typeof import("./presets-actions")> => import("./presets-actions");

export function register(program: Command): void {
  const presets = program.command("presets").description("list, show, check, make and import presets");

  presets
    .command("list")
    .description("list the built-in presets and your own")
    .option("--json", "print JSON")
    .action(async (options: { json?: true }) => (await actions()).list(options));

  presets
    .command("show")
    .description("describe a preset's URLs, faults and limits")
    .argument("<preset>", "a name or a file")
    .option("--json", "print the whole preset, in a form that loads again")
    .action(async (reference: string, options: { json?: true }) =>
      (await actions()).show(reference, options),
    );

  presets
    .command("check")
    .description("check presets or Dev Proxy configurations")
    .argument("[preset...]", "names or files (default: all of your own)")
    .action(async (references: string[]) => (await actions()).check(references));

  presets
    .command("new")
    .description("start a preset in your presets folder")
    .argument("<name>")
    .argument("<url...>", "URL globs, such as 'https://api.example.com/*'")
    .option("--limit <N/DURATION>", "a request limit, such as 100/1m")
    .action(async (name: string, urls: string[], options: { limit?: string }) =>
      (await actions()).create(name, urls, options),
    );

  presets
    .command("import")
    .description("write the preset that is equivalent to a Dev Proxy configuration")
    .argument("<file>", "such as devproxyrc.json, or the folder that holds it")
    .option("-o, --output <file>", "a new file, or - for stdout (default: your presets folder)")
    .action(async (file: string, options: { output?: string }) =>
      (await actions()).importConfig(file, options),
    );
}
