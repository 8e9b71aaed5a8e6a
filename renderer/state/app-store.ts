import { create } from "zustand";
import {
  BLANK_STATE,
  type AppState,
  type CommandName,
  type Commands,
  type PresetInfo,
} from "../../electron/core/contract";
import { DEFAULT_SETTINGS, type Settings } from "../../electron/core/settings";
import { bridge } from "../bridge/bridge";
import { tryAction } from "./toasts";

/** The engine's state. Settings also hold the user's changes that are still on their way there. */
export const useApp = create<AppState>(() => BLANK_STATE);

export const useConnection = create<{ ready: boolean; lost: string | null }>(() => ({
  ready: false,
  lost: null,
}));

let confirmed = DEFAULT_SETTINGS;
let sent: Partial<Settings> = {};
let unsent: Partial<Settings> | undefined;
let sending: Promise<void> | undefined;

function showSettings(): void {
  useApp.setState({ settings: { ...confirmed, ...sent, ...unsent } });
}

export function receiveState({ settings, ...rest }: Partial<AppState>): void {
  useApp.setState(rest);
  if (!settings) return;
  confirmed = settings;
  showSettings();
  useConnection.setState({ ready: true });
}

/** One change is under way at a time, so that those of a dragged slider cannot overtake each other. */
async function sendSettings(): Promise<void> {
  while (unsent) {
    [sent, unsent] = [unsent, undefined];
    await tryAction(async () => (confirmed = await bridge.call("updateSettings", sent)));
    sent = {};
    showSettings();
  }
  sending = undefined;
}

/** Shows at once, and is taken back with a message if the engine refuses it. */
export function changeSettings(patch: Partial<Settings>): void {
  unsent = { ...unsent, ...patch };
  showSettings();
  sending ??= sendSettings();
}

/** Runs a command once the engine has the settings that are on screen. */
export async function call<Name extends CommandName>(
  name: Name,
  ...input: Parameters<Commands[Name]>
): Promise<ReturnType<Commands[Name]>> {
  await sending;
  return bridge.call(name, ...input);
}

/** Like `call`, for a button: a failure is shown, not thrown. */
export function run<Name extends CommandName>(name: Name, ...input: Parameters<Commands[Name]>): void {
  void tryAction(() => call(name, ...input));
}

export function activePresets({ settings, presets }: AppState): PresetInfo[] {
  return settings.presets.flatMap(
    (reference) => presets.find((preset) => preset.reference === reference) ?? [],
  );
}

export function watchedUrls(app: AppState): string[] {
  return [...activePresets(app).flatMap(({ urls }) => urls), ...app.settings.watch];
}
