const ROWS_PER_BLOCK = 4096;

/** A growing table of numbers. A million rows as objects would take several times the memory, and slow the collector. */
export class NumberTable {
  readonly #columns: number;
  readonly #blocks: Float64Array[] = [];

  constructor(columns: number) {
    this.#columns = columns;
  }

  get(row: number, column: number): number | undefined {
    const value =
      this.#blocks[Math.floor(row / ROWS_PER_BLOCK)]?.[(row % ROWS_PER_BLOCK) * this.#columns + column];
    return Number.isNaN(value) ? undefined : value;
  }

  set(row: number, column: number, value: number | undefined): void {
    if (value === undefined) return;
    const block = (this.#blocks[Math.floor(row / ROWS_PER_BLOCK)] ??= new Float64Array(
      ROWS_PER_BLOCK * this.#columns,
    ).fill(NaN));
    block[(row % ROWS_PER_BLOCK) * this.#columns + column] = value;
  }
}
