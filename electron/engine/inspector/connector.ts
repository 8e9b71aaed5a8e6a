import type { CommandLine, Shell } from "../../core/contract";
import { commandTitle } from "../../core/report/command-title";
import { DEFAULT_SETTINGS, type Settings } from "../../core/settings";
import { UserError } from "../../core/user-error";
import type { Capture } from "../capture/capture";
import { openBrowser } from "../launch/browser";
import { demoCommands } from "../launch/demo";
import { formatEnvironment, launchEnvironment, type LaunchTarget } from "../launch/environment";
import { launch } from "../launch/process";
import { openTerminal } from "../launch/terminal";
import type { CaptureControl, StartOptions } from "./capture-control";
import type { PresetCatalog } from "./preset-catalog";
import { existingFolder, Processes } from "./processes";
import type { SharedState } from "./shared-state";

/** Whatever was left set, the demo shows throttles and reaches no network. */
const DEMO_SETTINGS: Settings = { ...DEFAULT_SETTINGS, offline: true, port: 0, seed: 1, failureRate: 50 };
const DEMO_PRESET = "openai";

/** The ways to send an app's traffic through the capture. Each starts one if need be. */
export class Connector {
  readonly processes: Processes;
  readonly #state: SharedState;
  readonly #control: CaptureControl;
  readonly #catalog: PresetCatalog;

  constructor(state: SharedState, control: CaptureControl, catalog: PresetCatalog) {
    this.processes = new Processes(state);
    this.#state = state;
    this.#control = control;
    this.#catalog = catalog;
  }

  /** `finished` settles when the demo's clients have exited. */
  async runDemo(): Promise<{ capture: Capture; finished: Promise<unknown> }> {
    const inUse = this.#control.capture?.session.state.rowCount || this.processes.anyRunning;
    if (inUse && this.#state.current.capture?.demo === false)
      throw new UserError("The demo needs a capture of its own. Stop this one first.");
    await this.stopCapture();
    const withExample = this.#state.current.settings.presets.find(
      (reference) => this.#catalog.presets([reference])[0]?.example,
    );
    const overrides = { ...DEMO_SETTINGS, presets: [withExample ?? DEMO_PRESET] };
    const capture = await this.#control.start({ title: "Demo", overrides, demo: true });
    const clients = await Promise.all(
      capture.presets
        .flatMap((preset) => demoCommands(preset))
        .map(({ title, command, env }) =>
          this.processes.add({ title, command: "", folder: "" }, (onOutput) =>
            launch(capture.target, { command, env, onOutput }),
          ),
        ),
    );
    return { capture, finished: Promise.all(clients.map(({ exited }) => exited)) };
  }

  async runCommand(line: CommandLine): Promise<void> {
    const folder = await existingFolder(line.folder);
    const title = commandTitle(line.command, this.#catalog.chosen);
    const target = await this.#target(title);
    await this.processes.add({ ...line, title }, (onOutput) =>
      launch(target, { command: line.command, folder, onOutput }),
    );
  }

  async openTerminal(typedFolder: string): Promise<void> {
    const folder = await existingFolder(typedFolder);
    await openTerminal(await this.#target(), folder);
  }

  async openBrowser(): Promise<void> {
    const target = await this.#target();
    await this.processes.add({ title: "Browser", command: "", folder: "" }, () => openBrowser(target));
  }

  async environment(shell: Shell): Promise<string> {
    return formatEnvironment(await launchEnvironment(await this.#target()), shell);
  }

  /** A capture for the user's own app, which the demo's is not. */
  async startCapture(options?: Omit<StartOptions, "demo">): Promise<void> {
    if (this.#state.current.capture?.demo) await this.stopCapture();
    await this.#control.start(options);
  }

  /** What was launched through the proxy cannot work without it, so it ends too. */
  async stopCapture(): Promise<void> {
    await Promise.all([this.processes.stopAll(), this.#control.stop()]);
  }

  /** `title` names the session, if one has to be begun. */
  async #target(title?: string): Promise<LaunchTarget> {
    await this.startCapture({ title });
    return this.#control.running.target;
  }
}
