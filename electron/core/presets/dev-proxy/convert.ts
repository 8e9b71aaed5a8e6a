import type { ConfigFile } from "../config-file";
import { validate } from "../parse";
import type { PresetInput } from "../schema";
import { type ConfigFiles, Draft, type Plugin } from "./draft";
import { genericRandomError, graphRandomError } from "./error-plugins";
import { keyInAnyCase, latencyOptions, mainFile } from "./format";
import { languageModelRateLimiting, rateLimiting } from "./limit-plugins";

const DEFAULT_RATE = 50;

const PLUGINS = new Map<string, (plugin: Plugin, draft: Draft) => unknown>([
  ["genericrandomerrorplugin", genericRandomError],
  ["graphrandomerrorplugin", graphRandomError],
  ["ratelimitingplugin", rateLimiting],
  ["languagemodelratelimitingplugin", languageModelRateLimiting],
  [
    "latencyplugin",
    (plugin, draft) => draft.delays.push({ ...plugin.when(), ...plugin.options(latencyOptions) }),
  ],
  ["retryafterplugin", (_plugin, draft) => (draft.sharedWait = true)],
]);

export type ConvertedPreset = Omit<PresetInput, "id" | "name">;

/** Dev Proxy's main files have any name, and are known by their list of plugins. */
export function isDevProxyConfig({ value }: ConfigFile): boolean {
  return keyInAnyCase(value, "plugins") !== undefined;
}

/** Responses that a plugin reads. Such a file lies beside the main one, and is easily given in its place. */
export function isDevProxyPart({ value }: ConfigFile): boolean {
  if ("urls" in value || "extends" in value) return false;
  return ["errors", "responses", "mocks", "statusCode"].some((key) => keyInAnyCase(value, key) !== undefined);
}

export async function convertDevProxy(
  file: ConfigFile,
  files: ConfigFiles,
): Promise<{ fields: ConvertedPreset; warnings: string[] }> {
  const config = validate(mainFile, file.value, file);
  const enabled = config.plugins
    .filter((entry) => entry.enabled)
    .map((entry) => ({
      ...entry,
      convert: PLUGINS.get(entry.name.toLowerCase()),
      urls: entry.urlsToWatch.length > 0 ? entry.urlsToWatch : config.urlsToWatch,
    }));
  const urls = union([
    config.urlsToWatch,
    ...enabled.flatMap((entry) => (entry.convert ? [entry.urls] : [])),
  ]);
  const draft = new Draft();

  for (const { name, convert, configSection = "", urls: own } of enabled) {
    if (!convert) {
      draft.warnings.push(
        `${name} is skipped${/mock|crud/i.test(name) ? "; --offline answers without an API" : ""}`,
      );
      continue;
    }
    const section = keyInAnyCase(file.value, configSection) ?? configSection;
    if (section !== "" && !Object.hasOwn(file.value, section))
      draft.warnings.push(`there is no section "${section}", so ${name} has its defaults`);
    const within = own.length === 0 || own.join() === urls.join() ? {} : { within: own };
    const plugin: Plugin = {
      options: (schema) => validate(schema, file.value[section] ?? {}, file, [section]),
      when: (match) =>
        Object.keys({ ...match, ...within }).length > 0 ? { when: { ...match, ...within } } : {},
      describe: (option, message) =>
        file.describe(section === "" ? ["plugins"] : [section, ...option], message),
      rate: config.rate ?? DEFAULT_RATE,
      files,
    };
    await convert(plugin, draft);
  }
  for (const filter of ["filterByHeaders", "watchPids", "watchProcessNames"] as const)
    if (config[filter].length > 0) draft.warnings.push(`${filter} is skipped: every watched request counts`);
  return { fields: finish(draft, urls), warnings: [...new Set(draft.warnings)] };
}

/** Where the lists differ, what one excludes another may watch; each plugin's rules then carry its own list. */
function union([global = [], ...ofPlugins]: string[][]): string[] {
  if (global.length === 0 && new Set(ofPlugins.map(String)).size === 1) return ofPlugins[0] ?? [];
  const added = ofPlugins.flat().filter((url) => !url.startsWith("!") && !global.includes(url));
  return [...new Set(added), ...global];
}

/** A preset has one failure rate: the highest. The faults of a plugin with a lower one get a `chance`. */
function finish(draft: Draft, urls: string[]): ConvertedPreset {
  const rates = [...draft.faults.values()].flatMap(({ rate }) => rate ?? []);
  const failureRate = rates.reduce((highest, rate) => Math.max(highest, rate), 0);
  const faults = [...draft.faults].map(([id, { rate, blocksScope, ...fault }]) => {
    const blocks = draft.sharedWait && blocksScope && { blocksScope };
    const chance = rate !== undefined && rate < failureRate && { chance: rate / failureRate };
    return [
      id,
      { ...fault, default: rate !== undefined || rates.length === 0, ...chance, ...blocks },
    ] as const;
  });
  const lists = {
    scopes: draft.scopes,
    offline: draft.offline,
    delays: draft.delays,
    recognise: draft.recognise,
    budgets: draft.budgets,
  };
  return {
    description: "From a Dev Proxy configuration",
    urls,
    failureRate,
    scope: "{{host}}",
    batch: draft.batch,
    faults: Object.fromEntries(faults),
    limits: Object.fromEntries(draft.limits),
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
  };
}
