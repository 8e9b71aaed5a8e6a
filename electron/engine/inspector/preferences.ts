import { mkdir, readFile, rename } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { CommandLine } from "../../core/contract";
import type { Preset } from "../../core/presets/schema";
import { commandTitle } from "../../core/report/command-title";
import { DEFAULT_SETTINGS, patchSettings, type Settings } from "../../core/settings";
import { messageOf } from "../../core/user-error";
import { homeFolder, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../paths";

const FORMAT = "retryscope-preferences";
const VERSION = 1;
const RECENT_COMMANDS = 10;

export const FIRST_SETTINGS: Settings = { ...DEFAULT_SETTINGS, presets: ["openai"] };

const envelope = z.looseObject({ format: z.literal(FORMAT), version: z.int() });
const contents = z.object({
  settings: z.unknown(),
  recentCommands: z.array(z.object({ command: z.string(), folder: z.string() })),
});

/** The settings and recent commands that outlive a run. */
export class Preferences {
  settings = FIRST_SETTINGS;
  recentCommands: CommandLine[] = [];
  readonly #file = path.join(homeFolder(), "preferences.json");
  readonly #onProblem: (message: string) => void;
  /** These hold a credential, so they are remembered until the window closes, and no longer. */
  readonly #secretCommands = new Set<string>();
  #writable = true;
  #written = Promise.resolve();

  constructor(onProblem: (message: string) => void) {
    this.#onProblem = onProblem;
  }

  async load(): Promise<void> {
    const bytes = await readFile(this.#file).catch(() => undefined);
    if (!bytes) return;
    try {
      const saved = envelope.parse(JSON.parse(new TextDecoder().decode(bytes)));
      if (saved.version > VERSION) {
        this.#writable = false;
        this.#onProblem(`${this.#file} is from a newer Retryscope. Settings will not be read or saved.`);
        return;
      }
      const { settings, recentCommands } = contents.parse(saved);
      this.settings = patchSettings(FIRST_SETTINGS, settings);
      this.recentCommands = recentCommands;
    } catch {
      const kept = `${this.#file}.damaged`;
      await rename(this.#file, kept).catch(() => (this.#writable = false));
      this.#onProblem(
        `The saved settings were damaged, so the defaults are in use. The old file is ${kept}.`,
      );
    }
  }

  rememberSettings(patch: Partial<Settings>): void {
    this.settings = patchSettings(this.settings, patch);
    this.#save();
  }

  rememberCommand({ command, folder }: CommandLine, presets: Preset[]): void {
    if (commandTitle(command, presets) !== command) this.#secretCommands.add(command);
    const others = this.recentCommands.filter((old) => old.command !== command || old.folder !== folder);
    this.recentCommands = [{ command, folder }, ...others].slice(0, RECENT_COMMANDS);
    this.#save();
  }

  saved(): Promise<void> {
    return this.#written;
  }

  #save(): void {
    if (!this.#writable) return;
    this.#written = this.#written
      .then(() => this.#write())
      .catch((error: unknown) => this.#onProblem(`Settings are not being saved: ${messageOf(error)}`));
  }

  async #write(): Promise<void> {
    const recentCommands = this.recentCommands.filter(({ command }) => !this.#secretCommands.has(command));
    const saved = { format: FORMAT, version: VERSION, settings: this.settings, recentCommands };
    await mkdir(path.dirname(this.#file), OWNER_ONLY_FOLDER);
    await writeFileAtomic(this.#file, `${JSON.stringify(saved, null, 2)}\n`, {
      ...OWNER_ONLY_FILE,
      fsync: false,
    });
  }
}
