import { expect, test } from "vitest";
import { presetJsonSchema } from "../../../electron/core/presets/json-schema";

test("presets/preset.schema.json is current (`npx vitest run -u json-schema` writes it)", async () => {
  await expect(presetJsonSchema()).toMatchFileSnapshot("../../../presets/preset.schema.json");
});
