import { LRUCache } from "lru-cache";
import type { SessionEvent, SessionHeader } from "../../core/session/events";
import { NumberTable } from "../../core/session/number-table";
import { SessionState } from "../../core/session/session-state";
import type { ExchangeDetail } from "../../core/session/types";
import { UserError } from "../../core/user-error";
import { readEventAt, readEvents } from "./journal-reader";
import type { JournalWriter } from "./journal-writer";
import type { KeptExchange } from "./kept-exchange";
import { sessionIdOf, updateLabel } from "./session-files";

const KEPT_BYTES = 64 * 1024 * 1024;
/** The events that hold an exchange's details, as columns of the index. */
const INDEXED: Partial<Record<SessionEvent["type"], number>> = {
  request: 0,
  response: 1,
  upload: 2,
  bodies: 3,
};

/** A session's state, and the journal that holds the rest: headers and bodies are read back when asked for. */
export class Session {
  readonly id: string;
  readonly file: string;
  readonly state: SessionState;
  readonly #offsets = new NumberTable(Object.keys(INDEXED).length);
  readonly #kept: LRUCache<number, KeptExchange> | undefined;
  readonly #writer: JournalWriter | undefined;
  #closed: Promise<void> | undefined;

  constructor(file: string, header: SessionHeader, writer?: JournalWriter, keepBodies = false) {
    this.id = sessionIdOf(file);
    this.file = file;
    this.state = new SessionState(header);
    this.#writer = writer;
    if (keepBodies)
      this.#kept = new LRUCache({ maxSize: KEPT_BYTES, sizeCalculation: (kept) => kept.memorySize });
  }

  get keepsBodies(): boolean {
    return this.#kept !== undefined;
  }

  append(event: SessionEvent): void {
    this.replay(event, this.#writer?.append(JSON.stringify(event)));
  }

  /** Takes in an event that the journal holds at `offset`. */
  replay(event: SessionEvent, offset: number | undefined): void {
    const column = INDEXED[event.type];
    if (column !== undefined && "id" in event) this.#offsets.set(event.id, column, offset);
    this.state.apply(event);
  }

  keep(id: number, exchange: KeptExchange): void {
    // The cache measures a value only when it is new to its key.
    this.#kept?.delete(id);
    this.#kept?.set(id, exchange);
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
    const kept = this.#kept?.get(id);
    const bodies = kept?.bodies(reveal) ?? stored;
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
    const offset = this.#offsets.get(id, INDEXED[type]!);
    if (offset === undefined) return undefined;
    await this.#writer?.flush();
    return (await readEventAt(this.file, offset)) as Extract<SessionEvent, { type: Type }> | undefined;
  }
}
