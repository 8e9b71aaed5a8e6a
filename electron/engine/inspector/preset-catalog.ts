import type { PresetInfo } from "../../core/contract";
import { isDefaultFault } from "../../core/presets/compile";
import type { Preset } from "../../core/presets/schema";
import { messageOf } from "../../core/user-error";
import { listPresets, loadPreset, type LoadedPreset } from "../presets/load";
import { watchPresetFiles } from "../presets/watch";
import type { SharedState } from "./shared-state";

export function presetInfoOf({ preset, reference, builtIn }: LoadedPreset): PresetInfo {
  const { id, name, description, urls, failureRate, retryAfter, options } = preset;
  const faults = Object.entries(preset.faults).map(([faultId, fault]) => ({
    id: faultId,
    description: fault.description,
    status: fault.status,
    default: isDefaultFault(faultId, fault),
  }));
  return { reference, id, name, description, builtIn, urls, failureRate, retryAfter, faults, options };
}

/** The presets on offer. Each reloads when its file is saved; after a bad save, its last good version stays. */
export class PresetCatalog {
  readonly #state: SharedState;
  readonly #onReload: () => void;
  #loaded = new Map<string, LoadedPreset>();
  #stopWatching: (() => void) | undefined;

  constructor(state: SharedState, onReload: () => void) {
    this.#state = state;
    this.#onReload = onReload;
  }

  /** Loads names or paths, and gives each its one reference. */
  async resolve(references: string[]): Promise<string[]> {
    const resolved = new Set<string>();
    for (const reference of references)
      resolved.add(this.#loaded.has(reference) ? reference : this.add(await loadPreset(reference)));
    return [...resolved];
  }

  add(loaded: LoadedPreset): string {
    this.#loaded.set(loaded.reference, loaded);
    if (loaded.warnings.length > 0) {
      const message = `${loaded.preset.name}: ${loaded.warnings.join(" ")}`;
      this.#state.report({ id: "preset-warnings", message });
    }
    this.#publish();
    return loaded.reference;
  }

  presets(references: string[]): Preset[] {
    return references.flatMap((reference) => this.#loaded.get(reference)?.preset ?? []);
  }

  get chosen(): Preset[] {
    return this.presets(this.#state.current.settings.presets);
  }

  async reload(): Promise<void> {
    const { presets, problems } = await listPresets();
    const loaded = new Map(presets.map((entry) => [entry.reference, entry]));
    const messages = new Set(problems);
    let stale = false;
    for (const reference of this.#state.current.settings.presets) {
      const lastGood = this.#loaded.get(reference);
      if (loaded.has(reference) || !lastGood) continue;
      try {
        loaded.set(reference, await loadPreset(reference));
      } catch (error) {
        loaded.set(reference, lastGood);
        messages.add(messageOf(error));
        stale = true;
      }
    }
    if (stale) messages.add("The last good version stays in use.");
    if (messages.size > 0) this.#state.report({ id: "presets", message: [...messages].join("\n") });
    else this.#state.dismiss("presets");
    this.#loaded = loaded;
    this.#publish();
  }

  close(): void {
    this.#stopWatching?.();
  }

  #publish(): void {
    const all = [...this.#loaded.values()];
    this.#state.set({ presets: all.map(presetInfoOf) });
    this.close();
    const files = all.flatMap((loaded) => (loaded.builtIn ? [] : loaded.files));
    this.#stopWatching = watchPresetFiles(files, this.#onReload);
  }
}
