import { join } from "node:path";
import { execa } from "execa";
import { withDisplay } from "../../../scripts/setup/display.js";

/** The window's own benchmark prints a JSON line for each target, figure and pair of sizes. */
export async function window({ ours, results, quick }) {
  const script = join(import.meta.dirname, "../window/run.js");
  const command = withDisplay([process.execPath, script, ...(quick ? ["--quick"] : [])]);
  if (!command || !ours.some(({ runtime }) => runtime === "Electron"))
    return console.error("The window is not measured: it needs Electron and a display.");

  for await (const line of execa(command[0], command.slice(1), { stderr: "inherit" })) {
    if (!line.startsWith("{")) continue;
    const { runtime, id, measure, value, small, large } = JSON.parse(line);
    if (id) results.target(id, runtime, value);
    else if (large) results.growth(measure, runtime, { ms: small }, { ms: large });
    else results.figure(measure, `Retryscope (${runtime})`, value);
  }
}
