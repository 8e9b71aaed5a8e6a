import path from "node:path";
import { listScenarios } from "../../core/audit/scenarios";
import {
  BLANK_STATE,
  type AppEvent,
  type CommandLine,
  type CommandName,
  type Commands,
  type PresetInfo,
} from "../../core/contract";
import { presetFromExchange } from "../../core/presets/from-exchange";
import { presetFromForm } from "../../core/presets/from-form";
import type { Settings } from "../../core/settings";
import { messageOf, UserError } from "../../core/user-error";
import type { Capture } from "../capture/capture";
import { runDoctor } from "../launch/doctor";
import { defaultShell } from "../launch/environment";
import { saveUserPreset } from "../presets/save";
import type { Session } from "../sessions/session";
import { listSessions } from "../sessions/store";
import { AuditControl } from "./audit-control";
import { CaptureControl } from "./capture-control";
import { Connector } from "./connector";
import { isPresetFile, prepareDownload, type DownloadFile } from "./files";
import { isCommandName, parseDownload, parseInput } from "./inputs";
import { FIRST_SETTINGS, Preferences } from "./preferences";
import { presetInfoOf, PresetCatalog } from "./preset-catalog";
import { SharedState } from "./shared-state";
import { Viewer } from "./viewer";

type Handlers = {
  [Name in CommandName]: (
    ...input: Parameters<Commands[Name]>
  ) => ReturnType<Commands[Name]> | Promise<ReturnType<Commands[Name]>>;
};

/** The engine as a UI sees it. The window and the browser both drive one of these. */
export class Inspector {
  readonly #state = new SharedState({
    ...BLANK_STATE,
    settings: FIRST_SETTINGS,
    defaultShell: defaultShell(),
  });
  readonly #preferences = new Preferences((message) => this.#state.report({ id: "preferences", message }));
  readonly #catalog = new PresetCatalog(this.#state, () => this.#inBackground(() => this.#reloadPresets()));
  readonly #viewer = new Viewer(this.#state);
  readonly #control = new CaptureControl({
    state: this.#state,
    preferences: this.#preferences,
    catalog: this.#catalog,
    viewer: this.#viewer,
  });
  readonly #connector = new Connector(this.#state, this.#control, this.#catalog);
  readonly #audits = new AuditControl(this.#state);
  #queue: Promise<unknown> = Promise.resolve();

  readonly #handlers: Handlers = {
    getState: () => this.#state.current,
    updateSettings: (patch) => this.#inTurn(() => this.#control.update(patch)),
    startCapture: () => this.#inTurn(() => this.#connector.startCapture()),
    startOnFreePort: () => this.#inTurn(() => this.#connector.startCapture({ overrides: { port: 0 } })),
    stopCapture: () => this.#inTurn(() => this.#connector.stopCapture()),
    clear: () => this.#inTurn(() => this.#control.clear()),
    throttleNext: ({ count }) => this.#control.running.throttleNext(count),
    resetLimits: () => this.#control.running.resetLimits(),
    dismissProblem: ({ id }) => this.#state.dismiss(id),
    renewCa: () => this.#inTurn(() => this.#control.renewCa()),

    sync: ({ session, cursor }) => this.#viewer.sync(session, cursor),
    getExchange: ({ id, reveal }) => this.#viewer.session.detail(id, reveal),

    runDemo: () => this.#inTurn(() => this.#runDemo()),
    runCommand: (line) => this.#inTurn(() => this.#connector.runCommand(this.#remember(line))),
    openTerminal: ({ folder }) => this.#inTurn(() => this.#connector.openTerminal(folder)),
    openBrowser: () => this.#inTurn(() => this.#connector.openBrowser()),
    getEnvironment: ({ shell }) => this.#inTurn(() => this.#connector.environment(shell)),
    stopCommand: ({ id }) => this.#connector.processes.stop(id),
    runDoctor: () => runDoctor({ port: this.#port() }),

    startAudit: (input) => this.#inTurn(() => this.#audits.start(this.#remember(input))),
    stopAudit: () => this.#audits.stop(),
    listScenarios: () =>
      this.#catalog
        .presets(this.#state.current.settings.presets.slice(0, 1))
        .flatMap((preset) => listScenarios(preset)),

    listSessions: () => listSessions(),
    openSession: ({ id }) => this.#viewer.open(id),
    renameSession: ({ id, name }) => this.#viewer.rename(id, name),
    deleteSession: ({ id }) => this.#viewer.delete(id),
    compareSessions: ({ before, after }) => this.#viewer.compare(before, after),

    createPreset: (form) => this.#adoptPreset(presetFromForm(form)),
    createPresetFromExchange: async ({ id }) =>
      this.#adoptPreset(presetFromExchange(await this.#viewer.session.detail(id))),
  };

  /** `settings` take the place of the remembered ones. */
  static async open({ settings }: { settings?: Partial<Settings> } = {}): Promise<Inspector> {
    const inspector = new Inspector();
    await inspector.#restore(settings).catch(async (error: unknown) => {
      await inspector.close();
      throw error;
    });
    return inspector;
  }

  get capture(): Capture | undefined {
    return this.#control.capture;
  }

  get settings(): Settings {
    return this.#state.current.settings;
  }

  get shownSession(): Session {
    return this.#viewer.session;
  }

  /** Listeners hear of a command's changes before its caller gets the result. */
  async call(name: string, input?: unknown): Promise<unknown> {
    if (!isCommandName(name)) throw new UserError(`There is no command "${name}".`);
    const handler = this.#handlers[name] as (input: unknown) => unknown;
    try {
      return await handler(parseInput(name, input));
    } finally {
      if (name !== "sync") this.#state.flush();
    }
  }

  subscribe(listener: (event: AppEvent) => void): () => void {
    return this.#state.subscribe(listener);
  }

  async download(input: unknown): Promise<DownloadFile> {
    return prepareDownload(parseDownload(input), this.#state.current, this.#viewer);
  }

  /** With a `name`, `file` is a temporary copy, so it can be traffic but not a preset, which is used in place. */
  async openFile(file: string, name?: string): Promise<void> {
    if (name === undefined && (await isPresetFile(file)))
      await this.call("updateSettings", { presets: [file] });
    else await this.#viewer.openFile(file, name ?? path.basename(file));
  }

  async close(): Promise<void> {
    await Promise.all([this.#audits.stop(), this.#inTurn(() => this.#connector.stopCapture())]);
    this.#catalog.close();
    await this.#preferences.saved();
  }

  async #restore(given: Partial<Settings> | undefined): Promise<void> {
    await Promise.all([this.#preferences.load(), this.#catalog.reload()]);
    this.#state.set({ recentCommands: this.#preferences.recentCommands });
    const { settings } = this.#preferences;
    try {
      await this.#control.update(given ?? settings, { remember: false });
    } catch (error) {
      if (given) throw error;
      this.#state.report({
        id: "restore",
        message: `The preset used last could not be loaded. ${messageOf(error)}`,
      });
      const { presets, faults, options } = FIRST_SETTINGS;
      await this.#control.update({ ...settings, presets, faults, options }, { remember: false });
    }
  }

  async #runDemo(): Promise<void> {
    const { capture, finished } = await this.#connector.runDemo();
    void finished.then(() =>
      this.#inBackground(async () => {
        if (this.capture === capture) await this.#control.stop(true);
      }),
    );
  }

  async #reloadPresets(): Promise<void> {
    await this.#catalog.reload();
    await this.#control.update({ presets: this.#state.current.settings.presets }, { remember: false });
  }

  #adoptPreset(input: Parameters<typeof saveUserPreset>[0]): Promise<PresetInfo> {
    return this.#inTurn(async () => {
      const loaded = await saveUserPreset(input);
      await this.#control.update({ presets: [this.#catalog.add(loaded)] });
      return presetInfoOf(loaded);
    });
  }

  #remember<Line extends CommandLine>(line: Line): Line {
    this.#preferences.rememberCommand(line, this.#catalog.chosen);
    this.#state.set({ recentCommands: this.#preferences.recentCommands });
    return line;
  }

  #port(): number {
    return this.capture ? Number(new URL(this.capture.proxy).port) : this.#state.current.settings.port;
  }

  /** Whatever starts, stops or changes the capture runs in the order asked, one at a time. */
  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  #inBackground(task: () => Promise<void>): void {
    this.#inTurn(task).catch((error: unknown) =>
      this.#state.report({ id: "background", message: messageOf(error) }),
    );
  }
}
