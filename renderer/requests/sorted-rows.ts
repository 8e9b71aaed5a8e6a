import { bisector } from "d3-array";
import type { Row } from "../../electron/core/session/types";

type Key = number | string;

/** All rows in the order of one column. Only rows that changed are sorted again, and merged in. */
export class SortedRows {
  readonly #rows: readonly Row[];
  readonly #keyOf: (row: Row) => Key;
  readonly #seen: Row[] = [];
  readonly #keys: Key[] = [];
  #ids: number[] = [];

  constructor(rows: readonly Row[], keyOf: (row: Row) => Key) {
    this.#rows = rows;
    this.#keyOf = keyOf;
  }

  /** Ascending, and in the order sent among equals. */
  ids(): readonly number[] {
    const moved: number[] = [];
    for (const row of this.#rows) {
      if (this.#seen[row.id] === row) continue;
      const key = this.#keyOf(row);
      if (key !== this.#keys[row.id]) moved.push(row.id);
      this.#seen[row.id] = row;
      this.#keys[row.id] = key;
    }
    if (moved.length > 0) this.#merge(moved);
    return this.#ids;
  }

  #compare = (a: number, b: number): number => {
    const [left = 0, right = 0] = [this.#keys[a], this.#keys[b]];
    return left < right ? -1 : left > right ? 1 : a - b;
  };

  #merge(moved: number[]): void {
    const isMoved = new Uint8Array(this.#keys.length);
    for (const id of moved) isMoved[id] = 1;
    const kept = this.#ids.filter((id) => !isMoved[id]);
    const merged: number[] = [];
    let next = 0;
    const copyUpTo = (end: number): void => {
      while (next < end) merged.push(kept[next++] ?? 0);
    };
    for (const id of moved.sort(this.#compare)) {
      copyUpTo(bisector(this.#compare).left(kept, id, next));
      merged.push(id);
    }
    copyUpTo(kept.length);
    this.#ids = merged;
  }
}
