import type { AppEvent, AppState, Problem } from "../../core/contract";

/** News goes out at once after a quiet spell, and at most this often under load. */
const BATCH_MS = 40;

/** The state that every open UI shows, and the batching of its changes. */
export class SharedState {
  #state: AppState;
  #changes: Partial<AppState> | undefined;
  #traffic = false;
  #scheduled = false;
  readonly #listeners = new Set<(event: AppEvent) => void>();

  constructor(state: AppState) {
    this.#state = state;
  }

  get current(): AppState {
    return this.#state;
  }

  subscribe(listener: (event: AppEvent) => void): () => void {
    this.#listeners.add(listener);
    listener({ type: "state", state: this.#state });
    return () => this.#listeners.delete(listener);
  }

  set(changes: Partial<AppState>): void {
    this.#state = { ...this.#state, ...changes };
    this.#changes = { ...this.#changes, ...changes };
    this.#schedule();
  }

  announceTraffic(): void {
    this.#traffic = true;
    this.#schedule();
  }

  /** Replaces an earlier problem with the same id. */
  report(problem: Problem): void {
    this.set({ problems: [...this.#state.problems.filter(({ id }) => id !== problem.id), problem] });
  }

  dismiss(id: string): void {
    const problems = this.#state.problems.filter((problem) => problem.id !== id);
    if (problems.length < this.#state.problems.length) this.set({ problems });
  }

  /** Sends what is waiting. Returns whether there was anything. */
  flush(): boolean {
    const events: AppEvent[] = [];
    if (this.#changes) events.push({ type: "state", state: this.#changes });
    if (this.#traffic) events.push({ type: "traffic" });
    this.#changes = undefined;
    this.#traffic = false;
    for (const event of events) for (const listener of this.#listeners) listener(event);
    return events.length > 0;
  }

  #schedule(delayMs = 0): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setTimeout(() => {
      this.#scheduled = false;
      if (this.flush()) this.#schedule(BATCH_MS);
    }, delayMs).unref();
  }
}
