import type { Preset } from "../../core/presets/schema";
import { UserError } from "../../core/user-error";
import { storeFile } from "./files";
import { bundled as demoClient } from "./scripts/demo-client?embedded";
import type { Variables } from "./target";

export interface DemoPlan extends NonNullable<Preset["example"]> {
  manner: "patient" | "hasty";
  /** New calls are begun for this long. */
  seconds: number;
  retryAfter: number;
}

export interface DemoCommand {
  title: string;
  command: string[];
  env: Variables;
}

/** The two clients of the demo, for `launch`. They run on our own runtime, so Node need not be installed. */
export function demoCommands(preset: Preset): DemoCommand[] {
  const { example, retryAfter } = preset;
  if (!example)
    throw new UserError(`The demo needs a preset with an "example" request, and ${preset.name} has none.`);
  const command = [process.execPath, storeFile("demo-client.cjs", demoClient)];
  const client = (title: string, manner: DemoPlan["manner"]): DemoCommand => {
    const plan: DemoPlan = { ...example, manner, seconds: 11, retryAfter };
    return {
      title,
      command,
      env: { ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "", RETRYSCOPE_DEMO: JSON.stringify(plan) },
    };
  };
  return [client("Patient client", "patient"), client("Hasty client", "hasty")];
}
