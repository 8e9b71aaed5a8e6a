import { z } from "zod";
import { presetSchema } from "./schema";

/** The JSON Schema of a preset file, which may leave to its file name and to `extends` what a preset must have. */
export function presetJsonSchema(): string {
  const { faults, limits } = presetSchema.shape;
  const fileSchema = presetSchema.partial().extend({
    $schema: z.string().optional(),
    extends: z.string().optional().describe("The name or path of a preset to start from."),
    faults: z.record(z.string(), removable(faults.unwrap().valueType)).optional(),
    limits: z.record(z.string(), removable(limits.unwrap().valueType)).optional(),
  });
  const schema = z.toJSONSchema(fileSchema, { io: "input", target: "draft-7", reused: "ref" });
  return `${JSON.stringify({ title: "Retryscope preset", allowTrailingCommas: true, ...schema }, null, 2)}\n`;
}

/** In an extension, `null` removes the entry or one of its fields. */
function removable({ shape }: z.ZodObject<Record<string, z.ZodType>>): z.ZodType {
  const fields = Object.entries(shape).map(([name, field]) => [
    name,
    field.nullish().meta({ description: field.description }),
  ]);
  return z.strictObject(Object.fromEntries(fields)).nullable();
}
