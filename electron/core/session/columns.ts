const ROWS_PER_BLOCK = 4096;

/** One number per row. A million rows as objects would take several times the memory, and slow the collector. */
export class NumberColumn {
  readonly #Block: Float64ArrayConstructor | Float32ArrayConstructor;
  readonly #blocks: (Float64Array | Float32Array)[] = [];

  /** `small`: whole numbers under 16 million, in half the space. */
  constructor({ small = false } = {}) {
    this.#Block = small ? Float32Array : Float64Array;
  }

  get(row: number): number | undefined {
    const value = this.#blocks[Math.floor(row / ROWS_PER_BLOCK)]?.[row % ROWS_PER_BLOCK];
    return Number.isNaN(value) ? undefined : value;
  }

  set(row: number, value: number | undefined): void {
    if (value === undefined) return;
    const block = (this.#blocks[Math.floor(row / ROWS_PER_BLOCK)] ??= new this.#Block(ROWS_PER_BLOCK).fill(
      NaN,
    ));
    block[row % ROWS_PER_BLOCK] = value;
  }
}

/** One of a few distinct texts per row. */
export class LabelColumn<Label extends string = string> {
  readonly #numbers = new NumberColumn({ small: true });
  readonly #labels: Label[] = [];
  readonly #ids = new Map<Label, number>();

  get(row: number): Label | undefined {
    const id = this.#numbers.get(row);
    return id === undefined ? undefined : this.#labels[id];
  }

  set(row: number, label: Label | undefined): void {
    if (label === undefined) return;
    if (!this.#ids.has(label)) this.#ids.set(label, this.#labels.push(label) - 1);
    this.#numbers.set(row, this.#ids.get(label));
  }
}
