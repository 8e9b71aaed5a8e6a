import { compilePreset, type CompiledPreset } from "../../core/presets/compile";
import type { Preset } from "../../core/presets/schema";
import { UrlPatterns } from "../../core/presets/url-patterns";
import type { Settings } from "../../core/settings";
import { UserError } from "../../core/user-error";

/** Always answered by the proxy itself, so that a client's set-up can be tested without a network. */
export const CHECK_ORIGIN = "https://check.retryscope.test";

/** Which preset answers for which URL. */
export class WatchList {
  readonly presets: Preset[];
  readonly #compiled: CompiledPreset[];
  readonly #watch: string[];
  readonly #extra: UrlPatterns;

  /** Presets that are unchanged since `earlier` keep what they have used of their limits. */
  constructor(presets: Preset[], settings: Settings, earlier?: WatchList) {
    if (presets.length === 0) throw new UserError("Choose at least one preset.");
    requireKnown("fault", settings.faults, presets, (preset) => preset.faults);
    requireKnown("option", settings.options, presets, (preset) => preset.options);
    const known = new Map(
      (earlier ? earlier.#compiled : []).map((compiled) => [JSON.stringify(compiled.data), compiled]),
    );
    this.presets = presets;
    this.#compiled = presets.map(
      (preset) => (earlier && known.get(JSON.stringify(preset))) ?? compilePreset(preset),
    );
    this.#watch = settings.watch;
    this.#extra = new UrlPatterns(settings.watch);
  }

  presetFor(url: string): CompiledPreset | undefined {
    if (this.#extra.excludes(url)) return undefined;
    for (const preset of this.#compiled) if (preset.urls.matches(url)) return preset;
    return this.#extra.matches(url) ? this.#compiled[0] : undefined;
  }

  watchesHost(hostname: string, port: number): boolean {
    if (`https://${hostname}` === CHECK_ORIGIN) return true;
    return [this.#extra, ...this.#compiled.map(({ urls }) => urls)].some(
      (urls) => urls.matchesHost("https", hostname, port) || urls.matchesHost("http", hostname, port),
    );
  }

  /** For launch hooks, which need only send enough: the proxy applies the exclusions. */
  get urls(): string[] {
    const globs = [...this.presets.flatMap(({ urls }) => urls), ...this.#watch];
    return [...globs.filter((glob) => !glob.startsWith("!")), `${CHECK_ORIGIN}/*`];
  }
}

function requireKnown(
  noun: string,
  ids: string[],
  presets: Preset[],
  recordOf: (preset: Preset) => object,
): void {
  const known = new Set(presets.flatMap((preset) => Object.keys(recordOf(preset))));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown === undefined) return;
  const names = presets.map(({ id }) => id).join(", ");
  throw new UserError(
    `No ${noun} "${unknown}" in ${names}. ${known.size > 0 ? `Choose from: ${[...known].join(", ")}` : "It has none."}`,
  );
}
