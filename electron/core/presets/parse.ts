import { z } from "zod";
import { UserError } from "../user-error";
import { extendPreset } from "./extend";
import { ConfigFile, type FieldPath } from "./config-file";
import { FORMAT_VERSION, type Preset, type PresetInput, presetSchema } from "./schema";
import { stringsIn, withStatedWaits } from "./stated-waits";
import { unknownNames } from "./template";
import { UrlPatterns } from "./url-patterns";

const MAX_PROBLEMS_SHOWN = 5;
export const PLAIN_RATE_LIMIT = { status: 429, headers: { "Retry-After": "{{retryAfter}}" } };

interface FieldProblem {
  path: FieldPath;
  message: string;
}

/** `My API (v2)` gives `my-api-v2`. */
export function idFromName(name: string): string {
  const letters = name.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
  return letters.match(/[a-z\d_]+/g)?.join("-") ?? "preset";
}

/** Reads a preset file. `stem` is its name without folder or extension; `base` is the preset that it extends. */
export function parsePreset(file: ConfigFile, stem: string, base?: Preset): Preset {
  const { $schema: _schema, extends: _extends, ...fields } = file.value;
  const own = { id: idFromName(stem), name: fields["id"] ?? stem, ...fields };
  const preset = withRateLimit(validate(presetSchema, base ? extendPreset(base, own) : own, file));
  refuse([...brokenReferences(preset), ...mistypedTemplates(preset)], file);
  return {
    ...preset,
    version: FORMAT_VERSION,
    waits: withStatedWaits(preset),
    example: preset.example ?? exampleOf(preset.urls),
  };
}

/** A request that the preset watches, so that the demo works with any preset. */
function exampleOf(globs: string[]): Preset["example"] {
  const glob = globs.find((candidate) => !candidate.startsWith("!"));
  const url = `${glob?.startsWith("http://") ? "http" : "https"}://${glob?.replace(/^.*?:\/\//, "").replaceAll("*", "example")}`;
  return glob && URL.canParse(url) && new UrlPatterns(globs).matches(url)
    ? { method: "GET", url }
    : undefined;
}

/** Checks a preset that was made from `source`, and so has no lines to point to. */
export function presetFromInput(source: string, input: PresetInput): Preset {
  return parsePreset(new ConfigFile(source, input), input.id);
}

/** Gives what the schema makes of the value, or throws the file, line and field of what is wrong. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  file: ConfigFile,
  at: FieldPath = [],
): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: knownFields });
  refuse(parsed.error?.issues.flatMap((issue) => problemsOf(issue, at)) ?? [], file);
  return parsed.data as z.output<Schema>;
}

function knownFields({ code, inst }: z.core.$ZodRawIssue): string | undefined {
  if (code !== "unrecognized_keys" || !(inst instanceof z.ZodObject)) return undefined;
  return `no such field; expected one of ${Object.keys(inst.shape).join(", ")}`;
}

function problemsOf(issue: z.core.$ZodIssue, at: FieldPath): FieldProblem[] {
  const path = [...at, ...(issue.path as FieldPath)];
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({ path: [...path, key], message: issue.message }));
  const { message } = (issue.code === "invalid_key" ? issue.issues[0] : undefined) ?? issue;
  const plain = message
    .replace(/^[\w ]+: (?=expected)/, "")
    .replace(", received undefined", ", but it is missing");
  return [{ path, message: plain }];
}

function refuse(problems: FieldProblem[], file: ConfigFile): void {
  if (problems.length === 0) return;
  const lines = problems
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, message }) => file.describe(path, message));
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  throw new UserError(lines.join("\n"));
}

/** Every preset has `rate-limit`. Where a file has only other faults, those stay the ones that are injected. */
function withRateLimit(preset: Preset): Preset {
  if ("rate-limit" in preset.faults) return preset;
  const own = Object.entries(preset.faults);
  const chosen = own.some(([, fault]) => fault.default);
  const faults = Object.fromEntries(own.map(([id, fault]) => [id, { default: !chosen, ...fault }]));
  const rateLimit = { ...PLAIN_RATE_LIMIT, chance: 1, default: own.length === 0 };
  return { ...preset, faults: { ...faults, "rate-limit": rateLimit } };
}

function* brokenReferences({ faults, limits }: Preset): Generator<FieldProblem> {
  for (const [id, limit] of Object.entries(limits)) {
    for (const field of ["fault", "tooLargeFault"] as const) {
      const fault = limit[field];
      if (fault !== undefined && !Object.hasOwn(faults, fault))
        yield { path: ["limits", id, field], message: `expected one of ${Object.keys(faults).join(", ")}` };
    }
  }
}

function* mistypedTemplates({
  faults,
  limits,
  headers,
  offline,
  scope,
  scopes,
}: Preset): Generator<FieldProblem> {
  for (const { path, text } of stringsIn({ faults, limits, headers, offline, scope, scopes })) {
    if (path.includes("when")) continue;
    for (const name of unknownNames(text))
      yield { path, message: `{{${name}}} is not a template name, such as {{retryAfter}} or {{remaining}}` };
  }
}
