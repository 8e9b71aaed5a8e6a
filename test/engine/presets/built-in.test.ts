import { expect, test } from "vitest";
import { builtInPresets } from "../../../electron/engine/presets/built-in";

test.each(builtInPresets())("$id names its sources and ends with a catch-all offline answer", (preset) => {
  expect(preset.sources).not.toHaveLength(0);
  expect(preset.offline.at(-1).when).toBeUndefined();
});
