import { expect, test } from "vitest";
import { presetJsonSchema } from "../../../electron/core/presets/json-schema";

test("presets/preset.schema.json is current (`npx vitest run json-schema -u` writes it)", async () => {
  await expect(presetJsonSchema()).toMatchFileSnapshot("../../../presets/preset.schema.json");
});
