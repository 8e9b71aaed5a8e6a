import { LabelColumn, NumberColumn } from "./columns";
import type { EndEvent, RequestEvent, ResponseEvent, ResponseSource } from "./events";
import type { Row } from "./types";

/** The rows of a session. Headers stay in the journal. */
export class RowTable {
  readonly #urls: string[] = [];
  readonly #at = new NumberColumn();
  readonly #respondedAt = new NumberColumn();
  readonly #endedAt = new NumberColumn();
  readonly #bytes = new NumberColumn();
  readonly #status = new NumberColumn({ small: true });
  readonly #throttled = new NumberColumn({ small: true });
  readonly #method = new LabelColumn();
  readonly #preset = new LabelColumn();
  readonly #source = new LabelColumn<ResponseSource>();
  readonly #fault = new LabelColumn();
  readonly #errors = new Map<number, string>();

  get size(): number {
    return this.#urls.length;
  }

  add({ id, at, method, url, preset }: RequestEvent): void {
    this.#urls[id] = url;
    this.#at.set(id, at);
    this.#method.set(id, method);
    this.#preset.set(id, preset);
  }

  update(event: ResponseEvent | EndEvent): void {
    const { id, at } = event;
    if (event.type === "response") {
      this.#respondedAt.set(id, at);
      this.#status.set(id, event.status);
      this.#source.set(id, event.source);
      this.#fault.set(id, event.fault);
    }
    if (event.size !== undefined) {
      this.#endedAt.set(id, at);
      this.#bytes.set(id, event.size);
    }
    if (event.throttles) this.#throttled.set(id, 1);
    if (event.error !== undefined) this.#errors.set(id, event.error);
  }

  get(id: number): Row {
    const row: Row = {
      id,
      at: this.#at.get(id)!,
      method: this.#method.get(id)!,
      url: this.#urls[id]!,
      preset: this.#preset.get(id)!,
      respondedAt: this.#respondedAt.get(id),
      endedAt: this.#endedAt.get(id),
      status: this.#status.get(id),
      source: this.#source.get(id),
      size: this.#bytes.get(id),
    };
    const fault = this.#fault.get(id);
    if (fault !== undefined) row.fault = fault;
    if (this.#throttled.get(id)) row.throttled = true;
    if (this.#errors.has(id)) row.error = this.#errors.get(id);
    return row;
  }
}
