import type { FeedCursor } from "./types";

export interface FeedPage {
  ids: number[];
  cursor: FeedCursor;
  more: boolean;
}

/** Tells any number of readers which ids of a growing list are new or changed. With no reader it stores nothing. */
export class ChangeFeed {
  readonly #changes: number[] = [];
  #everRead = 0;

  touch(id: number): void {
    if (id < this.#everRead) this.#changes.push(id);
  }

  read(cursor: FeedCursor, size: number, most: number): FeedPage {
    const changes =
      cursor.known === 0 ? this.#changes.length : Math.min(this.#changes.length, cursor.changes + most);
    const changed = cursor.known === 0 ? [] : this.#changes.slice(cursor.changes, changes);
    const ids = [...new Set(changed)].filter((id) => id < cursor.known);
    const known = Math.min(size, cursor.known + most);
    for (let id = cursor.known; id < known; id++) ids.push(id);
    this.#everRead = Math.max(this.#everRead, known);
    return { ids, cursor: { known, changes }, more: known < size || changes < this.#changes.length };
  }
}
