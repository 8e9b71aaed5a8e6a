import { bisectLeft, bisectRight } from "d3-array";

/** Items in the order of the exchanges that put them on a list. Each exchange's part can be replaced cheaply. */
export class InExchangeOrder<Item> {
  readonly items: Item[] = [];
  readonly #exchanges: number[] = [];

  /** For an exchange that is no earlier than any listed. */
  append(exchange: number, item: Item): void {
    this.items.push(item);
    this.#exchanges.push(exchange);
  }

  of(exchange: number): Item[] {
    return this.items.slice(...this.#partOf(exchange));
  }

  replace(exchange: number, items: readonly Item[]): void {
    const [start, end] = this.#partOf(exchange);
    if (start === end && items.length === 0) return;
    this.items.splice(start, end - start, ...items);
    this.#exchanges.splice(start, end - start, ...items.map(() => exchange));
  }

  #partOf(exchange: number): [start: number, end: number] {
    const start = bisectLeft(this.#exchanges, exchange);
    return [start, bisectRight(this.#exchanges, exchange, start)];
  }
}
