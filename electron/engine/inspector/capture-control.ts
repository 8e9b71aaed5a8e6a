import { patchSettings, type Settings } from "../../core/settings";
import { UserError } from "../../core/user-error";
import { CaError, renewCa } from "../ca";
import { Capture } from "../capture/capture";
import type { Preferences } from "./preferences";
import type { PresetCatalog } from "./preset-catalog";
import type { SharedState } from "./shared-state";
import type { Viewer } from "./viewer";

interface Parts {
  state: SharedState;
  preferences: Preferences;
  catalog: PresetCatalog;
  viewer: Viewer;
}

export interface StartOptions {
  title?: string;
  /** In force for this capture alone. */
  overrides?: Partial<Settings>;
  demo?: boolean;
}

function isPortInUse(error: unknown): boolean {
  return error instanceof Error && (error.cause as NodeJS.ErrnoException | undefined)?.code === "EADDRINUSE";
}

/** Starts and stops the capture, and keeps its settings and the remembered ones in step. */
export class CaptureControl {
  readonly #parts: Parts;
  #capture: Capture | undefined;
  #chosen: Settings;
  #overrides: Partial<Settings> = {};

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#chosen = parts.state.current.settings;
  }

  get capture(): Capture | undefined {
    return this.#capture;
  }

  get running(): Capture {
    if (!this.#capture) throw new UserError("No capture is running.");
    return this.#capture;
  }

  async start({ title, overrides = {}, demo = false }: StartOptions = {}): Promise<Capture> {
    if (this.#capture) return this.#capture;
    const { state, catalog, viewer } = this.#parts;
    const settings = { ...this.#chosen, ...overrides };
    const capture = await Capture.start({
      settings,
      title,
      presets: catalog.presets(settings.presets),
      keepBodies: true,
      onTraffic: () => viewer.noteTraffic(),
      onProblem: (problem) => state.report(problem),
    }).catch((error: unknown) => {
      if (error instanceof CaError) this.#fail({ remedy: "renew-ca", message: error.message });
      if (!isPortInUse(error)) throw error;
      this.#fail({ remedy: "free-port", message: `Port ${settings.port} is in use by another program.` });
    });
    this.#capture = capture;
    this.#overrides = overrides;
    state.dismiss("start");
    state.set({ settings });
    this.#announce(capture, demo);
    return capture;
  }

  async stop(appEnded = false): Promise<void> {
    const { state, viewer } = this.#parts;
    const capture = this.#capture;
    if (!capture) return;
    this.#capture = undefined;
    this.#overrides = {};
    try {
      await capture.stop({ appEnded });
    } finally {
      viewer.endLive();
      state.set({ capture: null, settings: this.#chosen });
    }
  }

  async clear(): Promise<void> {
    if (!this.#capture) return this.#parts.viewer.showNothing();
    await this.#capture.newSession();
    this.#announce(this.#capture, this.#parts.state.current.capture?.demo ?? false);
  }

  async update(given: Partial<Settings>, { remember = true } = {}): Promise<Settings> {
    const { state, catalog, preferences } = this.#parts;
    const patch = await this.#complete(given);
    const chosen = patchSettings(this.#chosen, patch);
    // The demo's clients call real URLs, so nothing may take the demo online.
    const pinned = state.current.capture?.demo ? { offline: true } : {};
    const kept = Object.entries(this.#overrides).filter(([name]) => !(name in patch));
    const overrides = { ...Object.fromEntries(kept), ...pinned };
    const settings = { ...chosen, ...overrides };
    const { port: _onlyAtStart, ...live } = settings;
    await this.#capture?.update(live, patch.presets && catalog.presets(settings.presets));
    this.#chosen = chosen;
    this.#overrides = overrides;
    if (remember) preferences.rememberSettings(patch);
    state.set({ settings });
    return settings;
  }

  async renewCa(): Promise<void> {
    await renewCa();
    this.#parts.state.dismiss("start");
  }

  /** A change of presets also drops the faults and options that the new ones lack. */
  async #complete(patch: Partial<Settings>): Promise<Partial<Settings>> {
    const next = patchSettings(this.#chosen, patch);
    if (!patch.presets) return patch;
    if (next.presets.length === 0) throw new UserError("Choose at least one preset.");
    const references = await this.#parts.catalog.resolve(next.presets);
    const presets = this.#parts.catalog.presets(references);
    return {
      faults: next.faults.filter((id) => presets.some(({ faults }) => id in faults)),
      options: next.options.filter((id) => presets.some(({ options }) => id in options)),
      ...patch,
      presets: references,
    };
  }

  #announce(capture: Capture, demo: boolean): void {
    const { proxy, caFile, session } = capture;
    this.#parts.state.set({ capture: { proxy, caFile, session: session.id, demo } });
    this.#parts.viewer.beginLive(session, () => capture.now);
  }

  /** Shows the failure with its remedy, and rejects with the same message. */
  #fail(problem: { message: string; remedy: "renew-ca" | "free-port" }): never {
    this.#parts.state.report({ id: "start", ...problem });
    throw new UserError(problem.message);
  }
}
