import type { Finding, Severity } from "../../electron/core/judge/types";
import { SEVERITIES } from "../../electron/core/report/calls";
import type { Span } from "../timeline/span";
import { InExchangeOrder } from "./exchange-order";
import type { RowTest } from "./filter";
import type { Mirror } from "./mirror";

/** A call that the judge follows is `~call`; any other is the id of its one exchange. */
export type LaneKey = number;

export interface ListedFinding {
  finding: Finding;
  exchange: number;
  attempt: number;
}

/** The rows, lanes and findings that pass the filter and lie in the range, in the order of their exchanges. */
export class Matches {
  readonly #mirror: Mirror;
  readonly #test: RowTest;
  readonly #range: Span | null;
  readonly #matching: boolean[] = [];
  readonly #rows = new InExchangeOrder<number>();
  readonly #lanes = new InExchangeOrder<LaneKey>();
  readonly #findings = {
    violation: new InExchangeOrder<ListedFinding>(),
    warning: new InExchangeOrder<ListedFinding>(),
    note: new InExchangeOrder<ListedFinding>(),
  };
  /** A call's lane stands where the first of its exchanges that matches does. */
  readonly #firstOfCall = new Map<number, number | undefined>();

  constructor(mirror: Mirror, test: RowTest, range: Span | null) {
    this.#mirror = mirror;
    this.#test = test;
    this.#range = range;
    this.#listNewRows();
  }

  get rows(): readonly number[] {
    return this.#rows.items;
  }

  get lanes(): readonly LaneKey[] {
    return this.#lanes.items;
  }

  findings(severity: Severity): readonly ListedFinding[] {
    return this.#findings[severity].items;
  }

  has(exchange: number): boolean {
    return this.#matching[exchange] ?? false;
  }

  /** Costs as much as what changed, wherever in the session that is. */
  update(changed: Iterable<number>): void {
    const stale = new Set<number>();
    const calls = new Set<number>();
    for (const exchange of changed) {
      if (exchange >= this.#matching.length) continue;
      stale.add(exchange);
      this.#matching[exchange] = this.#matches(exchange);
      for (const key of this.#lanes.of(exchange)) if (key < 0) calls.add(~key);
      for (const { call } of this.#mirror.attemptsOf(exchange)) calls.add(call);
    }
    for (const call of calls) {
      const before = this.#firstOfCall.get(call);
      const after = this.#mirror.attemptsOfCall(call).find(({ exchange }) => this.has(exchange))?.exchange;
      this.#firstOfCall.set(call, after);
      for (const exchange of [before, after]) if (exchange !== undefined) stale.add(exchange);
    }
    for (const exchange of stale) this.#listAgain(exchange);
    this.#listNewRows();
  }

  #matches(exchange: number): boolean {
    const row = this.#mirror.rows[exchange];
    if (!row || (this.#range && (row.at < this.#range.from || row.at > this.#range.to))) return false;
    return this.#test(row, this.#mirror.attemptsOf(exchange));
  }

  #listNewRows(): void {
    for (let exchange = this.#matching.length; exchange < this.#mirror.rows.length; exchange++) {
      const matches = this.#matches(exchange);
      this.#matching.push(matches);
      if (!matches) continue;
      this.#rows.append(exchange, exchange);
      const attempts = this.#mirror.attemptsOf(exchange);
      if (attempts.length === 0) this.#lanes.append(exchange, exchange);
      for (const { id, call, findings } of attempts) {
        if (this.#firstOfCall.get(call) === undefined) {
          this.#firstOfCall.set(call, exchange);
          this.#lanes.append(exchange, ~call);
        }
        for (const finding of findings)
          this.#findings[finding.severity].append(exchange, { finding, exchange, attempt: id });
      }
    }
  }

  #listAgain(exchange: number): void {
    const itself = this.has(exchange) ? [exchange] : [];
    const attempts = this.has(exchange) ? this.#mirror.attemptsOf(exchange) : [];
    const begun = attempts.filter(({ call }) => this.#firstOfCall.get(call) === exchange);
    const findings = attempts.flatMap(({ id, findings }) =>
      findings.map((finding) => ({ finding, exchange, attempt: id })),
    );
    this.#rows.replace(exchange, itself);
    this.#lanes.replace(
      exchange,
      attempts.length === 0 ? itself : [...new Set(begun.map(({ call }) => ~call))],
    );
    for (const severity of SEVERITIES)
      this.#findings[severity].replace(
        exchange,
        findings.filter(({ finding }) => finding.severity === severity),
      );
  }
}
