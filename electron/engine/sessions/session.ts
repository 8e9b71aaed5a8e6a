import { NumberColumn } from "../../core/session/columns";
import type { SessionEvent, SessionHeader } from "../../core/session/events";
import { SessionState } from "../../core/session/session-state";
import type { ExchangeDetail } from "../../core/session/types";
import { UserError } from "../../core/user-error";
import { readEventAt, readEvents } from "./journal-reader";
import type { JournalWriter } from "./journal-writer";
import { bodiesOf } from "./kept-exchange";
import { RecentExchanges } from "./recent-exchanges";
import { sessionIdOf, updateLabel } from "./session-files";

/** A session's state, and the journal that holds the rest: headers and bodies are read back when asked for. */
export class Session {
  readonly id: string;
  readonly file: string;
  readonly state: SessionState;
  /** Bodies and unmasked headers, for a detail pane. */
  readonly recent: RecentExchanges | undefined;
  /** Where the journal holds the events with an exchange's details. */
  readonly #offsets = new Map<SessionEvent["type"], NumberColumn>(
    (["request", "response", "upload", "bodies"] as const).map((type) => [type, new NumberColumn()]),
  );
  readonly #writer: JournalWriter | undefined;
  #closed: Promise<void> | undefined;

  constructor(file: string, header: SessionHeader, writer?: JournalWriter, keepBodies = false) {
    this.id = sessionIdOf(file);
    this.file = file;
    this.state = new SessionState(header);
    this.#writer = writer;
    if (keepBodies) this.recent = new RecentExchanges();
  }

  append(event: SessionEvent): void {
    this.replay(event, this.#writer?.append(JSON.stringify(event)));
  }

  /** Takes in an event that the journal holds at `offset`. */
  replay(event: SessionEvent, offset: number | undefined): void {
    if ("id" in event) this.#offsets.get(event.type)?.set(event.id, offset);
    this.state.apply(event);
  }

  async detail(id: number, reveal = false): Promise<ExchangeDetail> {
    if (!Number.isInteger(id) || id < 0 || id >= this.state.rowCount)
      throw new UserError(`This session has no request ${id}.`);
    const [request, response, upload, stored] = await Promise.all([
      this.#stored(id, "request"),
      this.#stored(id, "response"),
      this.#stored(id, "upload"),
      this.#stored(id, "bodies"),
    ]);
    const kept = this.recent?.get(id);
    const bodies = kept ? bodiesOf(kept, reveal) : stored;
    const revealed = reveal ? kept : undefined;
    const row = this.state.row(id);
    return {
      ...row,
      url: revealed?.url ?? row.url,
      httpVersion: request?.httpVersion ?? "",
      requestHeaders: revealed?.requestHeaders ?? request?.headers ?? [],
      responseHeaders: revealed?.responseHeaders.length
        ? revealed.responseHeaders
        : (response?.headers ?? []),
      requestSize: upload?.bodySize ?? request?.bodySize ?? 0,
      requestBody: bodies?.request,
      responseBody: bodies?.response ?? (response?.body === undefined ? undefined : { text: response.body }),
      trigger: response?.trigger,
      budgets: response?.budgets,
      revealable: kept !== undefined,
    };
  }

  async *events(): AsyncGenerator<SessionEvent> {
    await this.#writer?.flush();
    if (this.#writer?.failed)
      throw new UserError("This session could not be saved, so its headers are lost.");
    for await (const events of readEvents(this.file)) for (const { event } of events) yield event;
  }

  close(): Promise<void> {
    return (this.#closed ??= (async () => {
      await this.#writer?.close();
      // The summary only spares the session list from reading the journal.
      if (this.#writer?.failed === false)
        await updateLabel(this.file, { summary: this.state.summary() }).catch(() => {});
    })());
  }

  async #stored<Type extends SessionEvent["type"]>(
    id: number,
    type: Type,
  ): Promise<Extract<SessionEvent, { type: Type }> | undefined> {
    const offset = this.#offsets.get(type)?.get(id);
    if (offset === undefined) return undefined;
    await this.#writer?.flush();
    return (await readEventAt(this.file, offset)) as Extract<SessionEvent, { type: Type }> | undefined;
  }
}
