import { join } from "node:path";
import { execa } from "execa";
import { withDisplay } from "../../../scripts/setup/display.js";
import { TARGETS } from "../targets.js";

/** The window's own benchmark prints a JSON line for each figure: a target's `id`, or a `measure` and `unit`. */
export async function window({ ours, results, quick }) {
  const script = join(import.meta.dirname, "../window/run.js");
  const command = withDisplay([process.execPath, script, ...(quick ? ["--quick"] : [])]);
  const subject = ours.find(({ runtime }) => runtime === "Electron");
  if (!command || !subject)
    return console.error("The window is not measured: it needs Electron and a display.");

  for await (const line of execa(command[0], command.slice(1), { stderr: "inherit" })) {
    if (!line.startsWith("{")) continue;
    const { id, measure, unit, value } = JSON.parse(line);
    if (id in TARGETS) results.target(id, subject.runtime, value);
    else results.figure(`${measure}: ${unit}`, subject.name, value);
  }
}
