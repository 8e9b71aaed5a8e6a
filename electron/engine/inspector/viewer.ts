import type { SessionUpdate } from "../../core/contract";
import { compareSessions } from "../../core/report/compare";
import type { Comparison } from "../../core/report/types";
import type { SessionState } from "../../core/session/session-state";
import type { Cursor } from "../../core/session/types";
import { UserError } from "../../core/user-error";
import { openTraffic } from "../har/open-traffic";
import type { Session } from "../sessions/session";
import { deleteSession, describeSession, openSession, renameSession, sessionFile } from "../sessions/store";
import type { SharedState } from "./shared-state";

/** Which session the UI shows: the one being captured, or a stored or imported one. */
export class Viewer {
  readonly #state: SharedState;
  #shown: Session | undefined;
  #live: { session: Session; name: string; now: () => number } | undefined;

  constructor(state: SharedState) {
    this.#state = state;
  }

  get session(): Session {
    if (!this.#shown) throw new UserError("There is no session yet. Start a capture or open one.");
    return this.#shown;
  }

  beginLive(session: Session, now: () => number): void {
    const name = session.state.header.title ?? "Capture";
    this.#live = { session, name, now };
    this.#show(session, name);
  }

  endLive(): void {
    const { shown } = this.#state.current;
    this.#live = undefined;
    if (shown) this.#state.set({ shown: { ...shown, live: false } });
    this.#state.announceTraffic();
  }

  noteTraffic(): void {
    if (this.#shown === this.#live?.session) this.#state.announceTraffic();
  }

  showNothing(): void {
    this.#shown = undefined;
    this.#state.set({ shown: null });
  }

  sync(id: string, cursor: Cursor): SessionUpdate | null {
    if (this.#shown?.id !== id) return null;
    const { state } = this.#shown;
    return { ...state.read(cursor), now: this.#shown === this.#live?.session ? this.#live.now() : state.now };
  }

  async open(id: string): Promise<void> {
    if (this.#live?.session.id === id) return this.#show(this.#live.session, this.#live.name);
    const info = await describeSession(sessionFile(id));
    if (!info) throw new UserError("That session has been deleted.");
    await this.#load(info.name, (onProgress) => openSession(sessionFile(id), onProgress));
  }

  openFile(file: string, name: string): Promise<void> {
    return this.#load(name, (onProgress) => openTraffic(file, { name, onProgress }));
  }

  async rename(id: string, name: string): Promise<void> {
    await renameSession(id, name);
    const { shown } = this.#state.current;
    if (this.#live?.session.id === id) this.#live.name = name;
    if (shown?.id === id) this.#state.set({ shown: { ...shown, name } });
  }

  async delete(id: string): Promise<void> {
    if (this.#live?.session.id === id) throw new UserError("Stop the capture before deleting its session.");
    await deleteSession(id);
    if (this.#shown?.id !== id) return;
    if (this.#live) this.#show(this.#live.session, this.#live.name);
    else this.showNothing();
  }

  async compare(before: string, after: string): Promise<Comparison> {
    return compareSessions(await this.#stateOf(before), await this.#stateOf(after));
  }

  async #stateOf(id: string): Promise<SessionState> {
    const inMemory = [this.#live?.session, this.#shown].find((session) => session?.id === id);
    return (inMemory ?? (await openSession(sessionFile(id)))).state;
  }

  async #load(
    name: string,
    open: (onProgress: (fraction: number) => void) => Promise<Session>,
  ): Promise<void> {
    const { loading } = this.#state.current;
    if (loading) throw new UserError(`${loading.name} is still being opened.`);
    const onProgress = (fraction: number): void => this.#state.set({ loading: { name, fraction } });
    onProgress(0);
    try {
      this.#show(await open(onProgress), name);
    } finally {
      this.#state.set({ loading: null });
    }
  }

  #show(session: Session, name: string): void {
    this.#shown = session;
    const live = session === this.#live?.session;
    this.#state.set({ shown: { id: session.id, name, header: session.state.header, live } });
  }
}
