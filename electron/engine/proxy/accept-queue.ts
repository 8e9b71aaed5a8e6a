/**
 * Node accepts one connection per turn of its loop, so in a burst the others wait in the kernel, unseen. Only a turn
 * that accepts none shows that the queue is empty.
 */
export class AcceptQueue {
  /** Connections accepted so far. */
  accepted = 0;
  #busySince: number | undefined;

  get mayHoldMore(): boolean {
    return this.#busySince !== undefined;
  }

  /** Counts a connection, and returns since when it may have been waiting. */
  accept(now: number): number {
    if (this.#busySince === undefined) this.#checkNextTurn();
    this.accepted++;
    return (this.#busySince ??= now);
  }

  #checkNextTurn(): void {
    const before = this.accepted;
    setImmediate(() => {
      if (this.accepted === before) this.#busySince = undefined;
      else this.#checkNextTurn();
    });
  }
}
