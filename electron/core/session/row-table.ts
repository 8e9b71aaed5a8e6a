import type { EndEvent, RequestEvent, ResponseEvent, ResponseSource } from "./events";
import { NumberTable } from "./number-table";
import type { Row } from "./types";

const [AT, RESPONDED_AT, ENDED_AT, STATUS, SIZE, THROTTLED, METHOD, PRESET, SOURCE, FAULT] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
] as const;

/** The rows of a session. Headers stay in the journal. */
export class RowTable {
  readonly #numbers = new NumberTable(FAULT + 1);
  readonly #urls: string[] = [];
  readonly #errors = new Map<number, string>();
  readonly #labels: string[] = [];
  readonly #labelIds = new Map<string, number>();

  get size(): number {
    return this.#urls.length;
  }

  add({ id, at, method, url, preset }: RequestEvent): void {
    this.#urls[id] = url;
    this.#numbers.set(id, AT, at);
    this.#setLabel(id, METHOD, method);
    this.#setLabel(id, PRESET, preset);
  }

  update(event: ResponseEvent | EndEvent): void {
    const { id, at } = event;
    if (event.type === "response") {
      this.#numbers.set(id, RESPONDED_AT, at);
      this.#numbers.set(id, STATUS, event.status);
      this.#setLabel(id, SOURCE, event.source);
      this.#setLabel(id, FAULT, event.fault);
    }
    if (event.size !== undefined) {
      this.#numbers.set(id, ENDED_AT, at);
      this.#numbers.set(id, SIZE, event.size);
    }
    if (event.throttles) this.#numbers.set(id, THROTTLED, 1);
    if (event.error !== undefined) this.#errors.set(id, event.error);
  }

  get(id: number): Row {
    const numbers = this.#numbers;
    const row: Row = {
      id,
      at: numbers.get(id, AT)!,
      method: this.#label(id, METHOD)!,
      url: this.#urls[id]!,
      preset: this.#label(id, PRESET)!,
      respondedAt: numbers.get(id, RESPONDED_AT),
      endedAt: numbers.get(id, ENDED_AT),
      status: numbers.get(id, STATUS),
      source: this.#label(id, SOURCE) as ResponseSource | undefined,
      size: numbers.get(id, SIZE),
    };
    if (numbers.get(id, FAULT) !== undefined) row.fault = this.#label(id, FAULT);
    if (numbers.get(id, THROTTLED)) row.throttled = true;
    if (this.#errors.has(id)) row.error = this.#errors.get(id);
    return row;
  }

  #setLabel(id: number, column: number, label: string | undefined): void {
    if (label === undefined) return;
    if (!this.#labelIds.has(label)) this.#labelIds.set(label, this.#labels.push(label) - 1);
    this.#numbers.set(id, column, this.#labelIds.get(label));
  }

  #label(id: number, column: number): string | undefined {
    return this.#labels[this.#numbers.get(id, column) ?? -1];
  }
}
