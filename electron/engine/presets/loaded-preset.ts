import type { Preset } from "../../core/presets/schema";

export interface LoadedPreset {
  preset: Preset;
  /** Loads it again from any folder: a built-in's id, or an absolute path. */
  reference: string;
  builtIn: boolean;
  /** Every file that it was read from. */
  files: string[];
  warnings: string[];
}
