import { z } from "zod";
import { SHELLS, type CommandName, type Commands, type Download } from "../../core/contract";
import { REPORT_FORMATS } from "../../core/report/types";
import { UserError } from "../../core/user-error";

const none = z.unknown();
const count = z.int().nonnegative();
const text = z.string().max(32_768);
const sessionId = z.string().regex(/^\w[\w.-]*$/, "expected a session id");
const feedCursor = z.object({ known: count, changes: count });
const commandLine = z.object({ command: text.trim().min(1, "expected a command"), folder: text });
const format = z.enum(REPORT_FORMATS);

type InputOf<Name extends CommandName> = Parameters<Commands[Name]> extends [infer Input] ? Input : unknown;

const INPUTS: { [Name in CommandName]: z.ZodType<InputOf<Name>> } = {
  getState: none,
  // `patchSettings` checks each field.
  updateSettings: z.record(z.string(), z.unknown()),
  startCapture: none,
  startOnFreePort: none,
  stopCapture: none,
  clear: none,
  throttleNext: z.object({ count }),
  resetLimits: none,
  dismissProblem: z.object({ id: text }),
  renewCa: none,
  sync: z.object({
    session: sessionId,
    cursor: z.object({ rows: feedCursor, attempts: feedCursor, budgets: count }),
  }),
  getExchange: z.object({ id: count, reveal: z.boolean().optional() }),
  runDemo: none,
  runCommand: commandLine,
  openTerminal: z.object({ folder: text }),
  openBrowser: none,
  getEnvironment: z.object({ shell: z.enum(SHELLS) }),
  stopCommand: z.object({ id: count }),
  runDoctor: none,
  startAudit: commandLine.extend({ scenarios: z.array(text), thorough: z.boolean() }),
  stopAudit: none,
  listScenarios: none,
  listSessions: none,
  openSession: z.object({ id: sessionId }),
  renameSession: z.object({ id: sessionId, name: z.string().trim().min(1, "expected a name").max(200) }),
  deleteSession: z.object({ id: sessionId }),
  compareSessions: z.object({ before: sessionId, after: sessionId }),
  createPreset: z.object({
    name: text,
    urls: z.array(text),
    status: z.int(),
    retryAfter: z.number(),
    limit: text,
  }),
  createPresetFromExchange: z.object({ id: count }),
};

const download = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("report"), format, includeBodies: z.boolean() }),
  z.object({ kind: z.literal("audit"), format }),
  z.object({ kind: z.literal("ca") }),
]);

function parse<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "input"}: ${message}`);
  throw new UserError(problems.join("; "));
}

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(INPUTS, name);
}

export function parseInput(name: CommandName, input: unknown): unknown {
  return parse<unknown>(INPUTS[name], input);
}

export function parseDownload(input: unknown): Download {
  return parse(download, input);
}
