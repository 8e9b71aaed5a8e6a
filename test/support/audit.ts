import { DEFAULT_SETTINGS } from "../../electron/core/settings";
import { runAudit } from "../../electron/engine/audit/audit";
// For its scratch RETRYSCOPE_HOME.
import "./capture";

export const TEST_URL = "https://api.example.test/items";

/** Audits a command offline; the generic preset watches `TEST_URL` unless another preset is named. */
export async function audit(command, scenarios = [], { preset = "", ...options } = {}) {
  const watched = preset ? { presets: [preset] } : { watch: [TEST_URL + "*"] };
  const settings = { ...DEFAULT_SETTINGS, offline: true, ...watched };
  const progress = await runAudit({
    command,
    settings,
    scenarios,
    thorough: false,
    timeoutSeconds: 30,
    ...options,
  });
  const results = progress.scenarios.flatMap(({ result }) => result ?? []);
  const outcomes = Object.fromEntries(
    results.map(({ id, verdict, causeId }) => [id, causeId ? `${verdict}: ${causeId}` : verdict]),
  );
  return { progress, results, outcomes };
}
