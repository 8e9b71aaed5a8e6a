import { Judge } from "../judge/judge";
import type { Attempt, Finding } from "../judge/types";
import type { Settings } from "../settings";
import { ChangeFeed, type FeedPage } from "./change-feed";
import type { EndEvent, NoticeEvent, ResponseEvent, SessionEvent, SessionHeader } from "./events";
import { RowTable } from "./row-table";
import type { BudgetSample, Cursor, FeedCursor, Notice, Row, Summary, Update } from "./types";

/** Small enough that building one update does not hold up the proxy. */
const BATCH_SIZE = 2000;
const MOST_NOTICES = 200;
const BUDGET_SAMPLE_MS = 25;

/** All that is known of a session: a pure fold over its events, the same live and on replay. */
export class SessionState {
  readonly header: SessionHeader;
  readonly judge: Judge;
  settings: Settings;
  /** The time of the latest event. */
  now = 0;
  readonly #rows = new RowTable();
  readonly #rowFeed = new ChangeFeed();
  readonly #attemptFeed = new ChangeFeed();
  readonly #notices = new Map<string, Notice>();
  readonly #budgets: BudgetSample[] = [];
  readonly #lastBudgets = new Map<string, BudgetSample>();
  #throttled = 0;
  #injected = 0;
  #faultsAsked = false;

  constructor(header: SessionHeader) {
    this.header = header;
    this.settings = header.settings;
    this.judge = new Judge(header.settings, (id) => this.#attemptFeed.touch(id));
  }

  apply(event: SessionEvent): void {
    if (event.at > this.now) this.now = event.at;
    this.judge.apply(event);
    if (event.type === "request") {
      this.#rows.add(event);
      const { inject, failureRate, maxFaults } = this.settings;
      this.#faultsAsked ||= inject && failureRate !== 0 && maxFaults !== 0;
    } else if (event.type === "response" || event.type === "end") this.#answered(event);
    else if (event.type === "notice") this.#notice(event);
    else if (event.type === "settings") this.settings = event.settings;
  }

  get rowCount(): number {
    return this.#rows.size;
  }

  row(id: number): Row {
    return this.#rows.get(id);
  }

  attempts(): Attempt[] {
    return Array.from({ length: this.judge.attemptCount }, (_, id) => this.judge.attempt(id));
  }

  findings(): Finding[] {
    return this.judge.findings();
  }

  notices(): Notice[] {
    return [...this.#notices.values()];
  }

  summary(): Summary {
    const { violation, warning, note } = this.judge.counts;
    const inconclusiveReason = violation > 0 ? undefined : this.#inconclusiveReason();
    return {
      requests: this.#rows.size,
      throttled: this.#throttled,
      injected: this.#injected,
      violations: violation,
      warnings: warning,
      notes: note,
      waiting: this.judge.waiting,
      durationMs: this.now,
      verdict: violation > 0 ? "fail" : inconclusiveReason ? "inconclusive" : "pass",
      inconclusiveReason,
    };
  }

  changedAttempts(cursor: FeedCursor, most = Infinity): FeedPage {
    return this.#attemptFeed.read(cursor, this.judge.attemptCount, most);
  }

  read(cursor: Cursor): Update {
    const rows = this.#rowFeed.read(cursor.rows, this.#rows.size, BATCH_SIZE);
    // An attempt is of no use to a reader that does not have its row yet.
    const attemptBatch = rows.cursor.known < this.#rows.size ? 0 : BATCH_SIZE;
    const attempts = this.changedAttempts(cursor.attempts, attemptBatch);
    const budgets = this.#budgets.slice(cursor.budgets, cursor.budgets + BATCH_SIZE);
    return {
      rows: rows.ids.map((id) => this.#rows.get(id)),
      attempts: attempts.ids.map((id) => this.judge.attempt(id)),
      budgets,
      notices: this.notices(),
      summary: this.summary(),
      cursor: { rows: rows.cursor, attempts: attempts.cursor, budgets: cursor.budgets + budgets.length },
      more: rows.more || attempts.more || budgets.length === BATCH_SIZE,
    };
  }

  #answered(event: ResponseEvent | EndEvent): void {
    this.#rows.update(event);
    this.#rowFeed.touch(event.id);
    if (event.throttles) this.#throttled++;
    if (event.type === "end") return;
    if (event.source === "injected") this.#injected++;
    for (const budget of event.budgets ?? []) {
      const last = this.#lastBudgets.get(budget.name);
      const ranOut = budget.remaining === 0 && last?.remaining !== 0;
      if (last && event.at - last.at < BUDGET_SAMPLE_MS && !ranOut) continue;
      const sample = { ...budget, at: event.at };
      this.#lastBudgets.set(budget.name, sample);
      this.#budgets.push(sample);
    }
  }

  #notice({ kind, host, detail, at }: NoticeEvent): void {
    const key = `${kind} ${host}`;
    const count = this.#notices.get(key)?.count ?? 0;
    if (count > 0 || this.#notices.size < MOST_NOTICES)
      this.#notices.set(key, { kind, host, detail, at, count: count + 1 });
  }

  #inconclusiveReason(): string | undefined {
    const imported = this.header.origin === "har";
    if (this.#rows.size === 0) return imported ? "The file holds no HTTP request." : this.#whyNoRequest();
    if (this.#throttled > 0 || this.#injected > 0) return undefined;
    if (imported) return "No response in the file is a throttle, so there was no retry to judge.";
    if (!this.#faultsAsked) return undefined;
    return "No request was throttled, so nothing was tested. Raise the failure rate, or send more requests.";
  }

  #whyNoRequest(): string {
    const hostsOf = (kind: Notice["kind"]): string =>
      this.notices()
        .filter((notice) => notice.kind === kind)
        .slice(0, 3)
        .map((notice) => notice.host)
        .join(", ");
    const [rejected, unwatched] = [hostsOf("certificate-rejected"), hostsOf("unwatched")];
    if (rejected) return `No watched request arrived: a client of ${rejected} did not trust Retryscope's CA.`;
    if (unwatched)
      return `No watched request arrived. The app called ${unwatched}: pick its preset, or watch it.`;
    return "No watched request arrived. Check that the app calls a URL of the preset, through the proxy.";
  }
}
