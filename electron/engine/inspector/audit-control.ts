import type { Commands } from "../../core/contract";
import { commandTitle } from "../../core/report/command-title";
import { messageOf, UserError } from "../../core/user-error";
import { runAudit } from "../audit/audit";
import { existingFolder } from "./processes";
import type { SharedState } from "./shared-state";

/** Runs one audit at a time, beside any capture. */
export class AuditControl {
  readonly #state: SharedState;
  #current: { abort: AbortController; done: Promise<void> } | undefined;

  constructor(state: SharedState) {
    this.#state = state;
  }

  async start(input: Parameters<Commands["startAudit"]>[0]): Promise<void> {
    const folder = await existingFolder(input.folder);
    if (this.#current) throw new UserError("An audit is already running.");
    const state = this.#state;
    const abort = new AbortController();
    state.dismiss("audit");
    state.set({ audit: { command: commandTitle(input.command), running: true, scenarios: [] } });
    const done = runAudit({
      ...input,
      folder,
      settings: state.current.settings,
      signal: abort.signal,
      onProgress: (audit) => state.set({ audit }),
    })
      .then(
        (audit) => state.set({ audit }),
        (error: unknown) => {
          const { audit } = state.current;
          state.set({ audit: audit?.scenarios.length ? { ...audit, running: false } : null });
          if (!abort.signal.aborted) state.report({ id: "audit", message: messageOf(error) });
        },
      )
      .finally(() => (this.#current = undefined));
    this.#current = { abort, done };
  }

  async stop(): Promise<void> {
    this.#current?.abort.abort();
    await this.#current?.done;
  }
}
