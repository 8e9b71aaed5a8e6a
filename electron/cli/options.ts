import { InvalidArgumentError, Option, type Command } from "commander";
import type { Summary } from "../core/session/types";
import { DEFAULT_SETTINGS, parseLimit, patchSettings, type Settings } from "../core/settings";
import { messageOf } from "../core/user-error";
import { BUILT_IN_TEXTS } from "../engine/presets/built-in";

export type FailOn = "violation" | "warning" | "never";

export interface OutcomeOptions {
  failOn: FailOn;
  report?: string[];
  json?: boolean;
}

export const EXIT = { pass: 0, finding: 1, usage: 2, inconclusive: 3, commandFailed: 4 } as const;

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function numberFrom(min: number, max: number, { whole = false } = {}): (text: string) => number {
  return (text) => {
    const value = /^-?\d*\.?\d+$/.test(text.trim()) ? Number(text) : NaN;
    if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Expected a ${whole ? "whole " : ""}number from ${min} to ${max}.`);
  };
}

function limitFrom(text: string): Settings["limit"] {
  try {
    return parseLimit(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error).replace(/^.*: expected/, "Expected"));
  }
}

const count = numberFrom(0, 1e9, { whole: true });
const percentage = (text: string): number => numberFrom(0, 100)(text.replace(/%$/, ""));

export function portOption(): Option {
  return new Option("--port <n>", "the proxy's port; 0 picks a free one")
    .argParser(numberFrom(0, 65_535, { whole: true }))
    .default(DEFAULT_SETTINGS.port);
}

function captureOptions(): Partial<Record<keyof Settings, Option>> {
  const option = (flags: string, help: string, parse: (text: string, earlier: never) => unknown): Option =>
    new Option(flags, help).argParser(parse as (text: string) => unknown);
  return {
    presets: option(
      "--preset <name|file>",
      "the API to imitate; repeatable (default: all built-in ones)",
      collect,
    ),
    watch: option(
      "--watch <url-glob>",
      "more URLs for the first preset, or for generic; repeatable",
      collect,
    ),
    failureRate: option(
      "--failure-rate <0-100>",
      "share of requests that get a fault (default: the preset's, 50)",
      percentage,
    ),
    faults: option("--fault <id>", "the fault to inject; repeatable (default: rate-limit)", collect),
    maxFaults: option("--max-faults <n>", "stop injecting after this many", count),
    retryAfter: option(
      "--retry-after <seconds>",
      "the wait that a fault asks for (default: the preset's)",
      numberFrom(0, 1e9),
    ),
    retryAfterFormat: new Option("--retry-after-format <format>", "how Retry-After states it").choices([
      "seconds",
      "date",
    ]),
    limit: option("--limit <n/duration|off>", "rescale the preset's request limit, as in 5/10s", limitFrom),
    options: option("--option <id>", "switch on an option of the preset; repeatable", collect),
    latencyMs: option(
      "--latency <ms>",
      "how long Retryscope's own answers take (default: 50)",
      numberFrom(0, 600_000),
    ),
    seed: option(
      "--seed <n>",
      "repeat the same sequence of faults",
      numberFrom(-(2 ** 31), 2 ** 32, { whole: true }),
    ),
    offline: new Option("--offline", "answer with the preset's own successes and call nobody"),
    port: option(
      "--port <n>",
      "the proxy's port; 0 picks a free one (default: 8429; free under run and audit)",
      portOption().parseArg!,
    ),
    toleranceMs: option("--tolerance <ms>", "how early a retry may be (default: 25)", numberFrom(0, 60_000)),
    maxRetries: option("--max-retries <n>", "warn of a call with more retries (default: 10)", count),
    storeBodies: new Option(
      "--store-bodies",
      "keep request and response bodies in the session and in HAR reports",
    ),
    upstreamCaFiles: option(
      "--upstream-ca <file>",
      "a private CA to trust when calling the real API; repeatable",
      collect,
    ),
  };
}

export function addCaptureOptions(command: Command): Command {
  for (const option of Object.values(captureOptions())) command.addOption(option);
  return command;
}

export function addOutcomeOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--fail-on <severity>", "the least finding that gives exit code 1")
        .choices(["violation", "warning", "never"])
        .default("violation"),
    )
    .option("--report <file>", "write a report: .html, .json, .md, .har or .xml (JUnit); repeatable", collect)
    .option("--json", "print JSON on stdout");
}

/** Only the settings that were typed. */
export function typedSettings(options: object): Partial<Settings> {
  const typed = Object.entries(captureOptions())
    .map(([setting, option]) => [setting, Reflect.get(options, option.attributeName())] as [string, unknown])
    .filter(([, value]) => value !== undefined);
  return Object.fromEntries(typed);
}

export function settingsFrom(options: object, defaults: Partial<Settings> = {}): Settings {
  const typed = typedSettings(options);
  const presets = typed.watch ? ["generic"] : [...BUILT_IN_TEXTS.keys()];
  return patchSettings({ ...DEFAULT_SETTINGS, presets, ...defaults }, typed);
}

export function exitCodeOf(outcome: {
  summary: Pick<Summary, "violations" | "warnings" | "verdict">;
  failOn: FailOn;
  commandFailed?: boolean;
}): number {
  const { summary, failOn, commandFailed } = outcome;
  const failing = { violation: summary.violations, warning: summary.violations + summary.warnings, never: 0 };
  if (failing[failOn] > 0) return EXIT.finding;
  if (commandFailed) return EXIT.commandFailed;
  return summary.verdict === "inconclusive" ? EXIT.inconclusive : EXIT.pass;
}
