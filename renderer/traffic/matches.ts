import type { Finding, Severity } from "../../electron/core/judge/types";
import type { Span } from "../timeline/span";
import type { RowTest } from "./filter";
import type { Mirror } from "./mirror";

/** A call that the judge follows is `~call`; any other is the id of its one exchange. */
export type LaneKey = number;

export interface ListedFinding {
  finding: Finding;
  exchange: number;
  attempt: number;
}

/**
 * The rows, lanes and findings that pass the filter and lie in the range, in the order of their exchanges.
 * Changes come near the end of a session, so only what follows the earliest change is listed again.
 */
export class Matches {
  readonly rows: number[] = [];
  readonly lanes: LaneKey[] = [];
  readonly findings: Record<Severity, ListedFinding[]> = { violation: [], warning: [], note: [] };
  readonly #mirror: Mirror;
  readonly #test: RowTest;
  readonly #passes: boolean[];
  /** The exchange that put each lane on the list. */
  readonly #listedBy: number[] = [];
  readonly #listedCalls = new Set<LaneKey>();
  #range: Span | null;

  constructor(mirror: Mirror, test: RowTest, range: Span | null) {
    this.#mirror = mirror;
    this.#test = test;
    this.#range = range;
    this.#passes = mirror.rows.map((row) => test(row, mirror.attemptsOf(row.id)));
    this.#listFrom(0);
  }

  setRange(range: Span | null): void {
    this.#range = range;
    this.#listFrom(0);
  }

  update(changed: Iterable<number>): void {
    let earliest = Infinity;
    for (const id of changed) {
      const row = this.#mirror.rows[id];
      this.#passes[id] = row !== undefined && this.#test(row, this.#mirror.attemptsOf(id));
      earliest = Math.min(earliest, id);
    }
    this.#listFrom(earliest);
  }

  has(id: number): boolean {
    if (!this.#passes[id]) return false;
    if (!this.#range) return true;
    const at = this.#mirror.rows[id]?.at ?? NaN;
    return at >= this.#range.from && at <= this.#range.to;
  }

  #listFrom(first: number): void {
    this.#dropFrom(first);
    for (let exchange = first; exchange < this.#passes.length; exchange++) {
      if (!this.has(exchange)) continue;
      this.rows.push(exchange);
      const attempts = this.#mirror.attemptsOf(exchange);
      if (attempts.length === 0) this.#addLane(exchange, exchange);
      for (const { id, call, findings } of attempts) {
        if (!this.#listedCalls.has(~call)) this.#addLane(~call, exchange);
        for (const finding of findings)
          this.findings[finding.severity].push({ finding, exchange, attempt: id });
      }
    }
  }

  #addLane(key: LaneKey, exchange: number): void {
    this.lanes.push(key);
    this.#listedBy.push(exchange);
    if (key < 0) this.#listedCalls.add(key);
  }

  #dropFrom(first: number): void {
    const before = (exchange: number): boolean => exchange < first;
    this.rows.length = this.rows.findLastIndex(before) + 1;
    this.#listedBy.length = this.#listedBy.findLastIndex(before) + 1;
    const dropped = this.lanes.splice(this.#listedBy.length);
    if (first === 0) this.#listedCalls.clear();
    else for (const key of dropped) if (key < 0) this.#listedCalls.delete(key);
    for (const list of Object.values(this.findings))
      list.length = list.findLastIndex(({ exchange }) => before(exchange)) + 1;
  }
}
