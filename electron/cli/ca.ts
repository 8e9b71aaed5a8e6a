import type { Command } from "commander";

export function register(program: Command): void {
  const ca = program.command("ca").description("print the path of the CA certificate, or renew it");
  ca.command("path", { isDefault: true })
    .description("print the path of the CA certificate")
    .action(async () => console.log((await (await import("../engine/ca")).loadCa()).certFile));
  ca.command("renew")
    .description("replace the CA with a new one; restart the apps that trusted the old one")
    .action(async () => console.log((await (await import("../engine/ca")).renewCa()).certFile));
}
