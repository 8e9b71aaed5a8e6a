import { z } from "zod";
import { presetSchema } from "./schema";

/** The JSON Schema of a preset file, which may leave to its file name and to `extends` what a preset must have. */
export function presetJsonSchema(): string {
  const { faults, limits } = presetSchema.shape;
  const fileSchema = presetSchema.partial().extend({
    $schema: z.string().optional(),
    extends: z.string().optional().describe("The name or path of a preset to start from."),
    faults: z.record(z.string(), faults.unwrap().valueType.nullable()).optional(),
    limits: z.record(z.string(), limits.unwrap().valueType.partial().nullable()).optional(),
  });
  const schema = z.toJSONSchema(fileSchema, { io: "input", target: "draft-7", reused: "ref" });
  return `${JSON.stringify({ title: "Retryscope preset", allowTrailingCommas: true, ...schema }, null, 2)}\n`;
}
