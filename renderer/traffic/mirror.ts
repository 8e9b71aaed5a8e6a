import type { Attempt } from "../../electron/core/judge/types";
import type { BudgetSample, Row, Update } from "../../electron/core/session/types";
import { endpointOf, splitUrl } from "../../electron/core/url";
import type { Span } from "../timeline/span";
import { Histogram, MARK, type Mark } from "./histogram";

export interface Endpoint {
  index: number;
  name: string;
}

const NONE: readonly Attempt[] = [];

/** A copy of the shown session's rows and attempts. It is too large for a store, and changes in place. */
export class Mirror {
  readonly rows: Row[] = [];
  readonly attempts: Attempt[] = [];
  readonly budgets = new Map<string, BudgetSample[]>();
  readonly histogram = new Histogram();
  /** Of the last thing that happened, and of the last deadline. */
  lastActivity = 0;
  lastDeadline = 0;
  /** Exchanges that have not ended. */
  open = 0;
  severalHosts = false;
  readonly #marks: Mark[] = [];
  /** Filled only once the user groups by endpoint. Equal names are one object. */
  readonly #endpoints: Endpoint[] = [];
  readonly #endpointsByName = new Map<string, Endpoint>();
  readonly #byExchange = new Map<number, Attempt[]>();
  readonly #byCall = new Map<number, Attempt[]>();

  /** From the first request to the last activity, and at least a second. */
  get span(): Span {
    const from = this.rows[0]?.at ?? 0;
    return { from, to: Math.max(from + 1000, this.lastActivity) };
  }

  /** Returns the ids of the rows that are new or changed. */
  apply({ rows, attempts, budgets }: Pick<Update, "rows" | "attempts" | "budgets">): Set<number> {
    const changed = new Set<number>();
    const { origin } = splitUrl((this.rows[0] ?? rows[0])?.url ?? "");
    for (const row of rows) {
      this.severalHosts ||= !row.url.startsWith(origin);
      const old = this.rows[row.id];
      if (old && old.endedAt === undefined) this.open--;
      if (row.endedAt === undefined) this.open++;
      this.rows[row.id] = row;
      this.lastActivity = Math.max(this.lastActivity, row.endedAt ?? row.respondedAt ?? row.at);
      changed.add(row.id);
    }
    for (const attempt of attempts) {
      this.#putAttempt(attempt);
      if (this.rows[attempt.exchange]) changed.add(attempt.exchange);
    }
    for (const sample of budgets) listIn(this.budgets, sample.name).push(sample);
    for (const id of changed) this.#remark(id);
    return changed;
  }

  attemptsOf(exchange: number): readonly Attempt[] {
    return this.#byExchange.get(exchange) ?? NONE;
  }

  /** In the order sent. */
  attemptsOfCall(call: number): readonly Attempt[] {
    return this.#byCall.get(call) ?? NONE;
  }

  markOf(exchange: number): Mark {
    return this.#marks[exchange] ?? MARK.plain;
  }

  endpointOf(exchange: number): Endpoint | undefined {
    if (exchange < this.#endpoints.length) return this.#endpoints[exchange];
    for (const { method, url } of this.rows.slice(this.#endpoints.length)) {
      const name = endpointOf(method, url);
      const endpoint = this.#endpointsByName.get(name) ?? { index: this.#endpointsByName.size, name };
      this.#endpointsByName.set(name, endpoint);
      this.#endpoints.push(endpoint);
    }
    return this.#endpoints[exchange];
  }

  #putAttempt(attempt: Attempt): void {
    const old = this.attempts[attempt.id];
    if (old) {
      remove(listIn(this.#byExchange, old.exchange), old);
      remove(listIn(this.#byCall, old.call), old);
    }
    this.attempts[attempt.id] = attempt;
    insert(listIn(this.#byExchange, attempt.exchange), attempt);
    insert(listIn(this.#byCall, attempt.call), attempt);
    this.lastDeadline = Math.max(this.lastDeadline, attempt.throttle?.deadline ?? 0);
  }

  #remark(id: number): void {
    const row = this.rows[id];
    if (!row) return;
    let mark: Mark = row.throttled ? MARK.throttled : MARK.plain;
    for (const { findings } of this.attemptsOf(id))
      for (const { severity } of findings)
        if (severity !== "note" && MARK[severity] > mark) mark = MARK[severity];
    const old = this.#marks[id];
    if (old !== undefined) this.histogram.add(row.at, old, -1);
    this.histogram.add(row.at, mark, 1);
    this.#marks[id] = mark;
  }
}

function listIn<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  let list = lists.get(key);
  if (!list) lists.set(key, (list = []));
  return list;
}

function remove(list: Attempt[], attempt: Attempt): void {
  list.splice(list.lastIndexOf(attempt), 1);
}

function insert(list: Attempt[], attempt: Attempt): void {
  const precedes = ({ exchange, id }: Attempt): boolean =>
    (exchange - attempt.exchange || id - attempt.id) < 0;
  list.splice(list.findLastIndex(precedes) + 1, 0, attempt);
}
