import { DEFAULT_SETTINGS, formatLimit, type Settings } from "../settings";

/** The options that give each setting. The port is left out: it does not change a verdict. */
const OPTIONS: Partial<Record<keyof Settings, string>> = {
  presets: "--preset",
  watch: "--watch",
  offline: "--offline",
  failureRate: "--failure-rate",
  faults: "--fault",
  maxFaults: "--max-faults",
  retryAfter: "--retry-after",
  retryAfterFormat: "--retry-after-format",
  limit: "--limit",
  options: "--option",
  latencyMs: "--latency",
  toleranceMs: "--tolerance",
  maxRetries: "--max-retries",
  seed: "--seed",
};

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function words(option: string, value: Settings[keyof Settings]): string[] {
  if (value === null || value === false) return [];
  if (value === true) return [option];
  if (Array.isArray(value)) return value.flatMap((item) => [option, shellWord(item)]);
  return [option, typeof value === "object" ? formatLimit(value) : String(value)];
}

/** The default is every built-in preset, which would make a long line. */
export function withCalledPresets(settings: Settings, called: ReadonlySet<string>): Settings {
  const presets = settings.presets.filter((reference) => called.has(reference));
  return presets.length > 0 && presets.length === called.size && settings.watch.length === 0
    ? { ...settings, presets }
    : settings;
}

/** The command line that repeats a run, with its seed. `start` is the verb and its own options. */
export function repeatCommand(start: string[], settings: Settings, command = "YOUR-COMMAND"): string {
  const effective: Settings = settings.inject ? settings : { ...settings, failureRate: 0, limit: "off" };
  const options = (Object.entries(OPTIONS) as [keyof Settings, string][])
    .filter(([name]) => Array.isArray(effective[name]) || effective[name] !== DEFAULT_SETTINGS[name])
    .flatMap(([name, option]) => words(option, effective[name]));
  return ["retryscope", ...start.map(shellWord), ...options, "--", command].join(" ");
}
