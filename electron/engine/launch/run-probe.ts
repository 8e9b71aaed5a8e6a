import { stripVTControlCharacters } from "node:util";
import which from "which";
import type { DoctorCheck } from "../../core/contract";
import { messageOf } from "../../core/user-error";
import { launchFolder } from "./files";
import { NOT_INSTALLED, type Probe } from "./probes";
import { launch, userEnvironment } from "./process";
import type { LaunchTarget } from "./target";

/** Go and .NET compile their probe first. */
const TIME_LIMIT_SECONDS = 120;

/** A runtime without its compiler cannot run a probe, though it may well run an app. */
const NO_COMPILER =
  /jdk\.compiler|Could not find or load main class|Unable to locate a Java Runtime|No \.NET SDKs were found/;

/** Stack traces put the line that says what went wrong first, last or in between. */
function reasonIn(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^(?:Picked up |at |raise |throw |Emitted |File ")/.test(line));
  const telling = lines.findLast(
    (line) => /(?:error|exception|fatal)\b.*:|certificate|refused/i.test(line) && !line.endsWith(","),
  );
  return (telling ?? lines.at(-1) ?? "it failed without a message").slice(0, 300);
}

export async function runProbe(probe: Probe, target: LaunchTarget, url: string): Promise<DoctorCheck> {
  const result = (status: DoctorCheck["status"], detail: string): DoctorCheck => ({
    name: probe.name,
    status,
    detail,
  });
  const { PATH } = await userEnvironment();
  const program = probe.programs.map((name) => which.sync(name, { path: PATH, nothrow: true })).find(Boolean);
  if (!program) return result("skipped", "not installed");

  let output = "";
  let timedOut = false;
  try {
    const launched = await launch(target, {
      command: [program, ...probe.arguments(url)],
      folder: probe.compiles ? launchFolder() : undefined,
      env: probe.env,
      onOutput: (text) => (output += text),
    });
    const timer = setTimeout(() => {
      timedOut = true;
      void launched.stop();
    }, TIME_LIMIT_SECONDS * 1000);
    const code = await launched.exited.finally(() => clearTimeout(timer));
    if (code === 0 || probe.answered?.test(output)) return result("ok", `reached the proxy (${program})`);
    if (code === NOT_INSTALLED) return result("skipped", "not installed");
  } catch (error) {
    return result("failed", messageOf(error));
  }
  if (timedOut) return result("failed", `no answer within ${TIME_LIMIT_SECONDS} s`);
  if (NO_COMPILER.test(output)) return result("skipped", "checking it takes the SDK, which is not installed");
  const remedy = probe.systemTrustOn?.includes(process.platform)
    ? ` On this system ${probe.name} may trust only the system's store: add ${target.caFile} to it, or run the app in a Linux container.`
    : "";
  return result("failed", reasonIn(output) + remedy);
}
