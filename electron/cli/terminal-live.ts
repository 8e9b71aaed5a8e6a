import { formatCount, formatDuration, plural } from "../core/format";
import type { Attempt, Finding, Rule } from "../core/judge/types";
import { describeNotice } from "../core/report/wording";
import type { SessionState } from "../core/session/session-state";
import { START_CURSOR } from "../core/session/types";
import { splitUrl } from "../core/url";
import { coloursOf, plain, type Terminal, TONES } from "./terminal-style";

/** Heavy traffic gets a burst of lines, then a trickle, and a running total in place of the rest. */
const BURST_LINES = 60;
const LINES_PER_SECOND = 2;
const TOTALS_EVERY_MS = 5000;

const THROTTLE_SEEN = 1;
const RETRY_SEEN = 2;

function describeThrottle({ kind, waitMs, reason }: NonNullable<Attempt["throttle"]>): string {
  if (kind === "permanent") return reason ?? "waiting will not help";
  return waitMs === undefined ? "states no wait" : `asks for ${formatDuration(waitMs)}`;
}

class LiveLines {
  #cursor = START_CURSOR.attempts;
  #allowance = BURST_LINES;
  #refilledAt = 0;
  #totalsAt = -Infinity;
  #skipped = false;
  #text = "";
  readonly #seen: number[] = [];
  readonly #printed = new Map<number, Map<Rule, Finding>>();
  readonly #noticed = new Set<string>();
  readonly #state: SessionState;
  readonly #stream: Terminal;
  readonly #colours;

  constructor(state: SessionState, stream: Terminal) {
    this.#state = state;
    this.#stream = stream;
    this.#colours = coloursOf(stream);
  }

  /** Prints what is new since the last call. */
  readonly flush = (): void => {
    const { now } = this.#state;
    this.#allowance = Math.min(
      BURST_LINES,
      this.#allowance + ((now - this.#refilledAt) / 1000) * LINES_PER_SECOND,
    );
    this.#refilledAt = now;
    const { ids, cursor } = this.#state.changedAttempts(this.#cursor);
    this.#cursor = cursor;
    for (const id of ids) {
      if (this.#allowance >= 1 || this.#printed.has(id)) this.#follow(this.#state.judge.attempt(id));
      else this.#skip(id);
    }
    for (const notice of this.#state.notices()) {
      const key = `${notice.kind} ${notice.host}`;
      if (this.#noticed.has(key) || !this.#hasRoom()) continue;
      this.#noticed.add(key);
      this.#line(notice.at, this.#colours.dim(`· ${plain(describeNotice(notice))}`));
    }
    if (this.#skipped && now - this.#totalsAt >= TOTALS_EVERY_MS) this.#totals(now);
    if (this.#text) this.#stream.write(this.#text);
    this.#text = "";
  };

  /** Without describing it, which under heavy traffic would cost as much as judging it. */
  #skip(id: number): void {
    this.#seen[id] = THROTTLE_SEEN | RETRY_SEEN;
    this.#skipped = true;
  }

  #follow(attempt: Attempt): void {
    const { id, retry, throttle, findings } = attempt;
    const seen = this.#seen[id] ?? 0;
    this.#seen[id] = seen | (retry ? RETRY_SEEN : 0) | (throttle ? THROTTLE_SEEN : 0);
    const broke = findings.some(({ severity }) => severity === "violation");
    if (retry && !broke && !(seen & RETRY_SEEN) && this.#hasRoom()) {
      const text = `retried after ${formatDuration(retry.waitedMs)}`;
      this.#about(attempt, attempt.at, retry.askedMs === undefined ? "↻" : this.#colours.green("✓"), text);
    }
    this.#followFindings(attempt);
    if (throttle && !(seen & THROTTLE_SEEN) && this.#hasRoom()) {
      const { status, source } = this.#state.row(attempt.exchange);
      const text = `${throttle.itemStatus ?? status}${source === "upstream" ? " from the API" : ""}, ${describeThrottle(throttle)}`;
      this.#about(attempt, throttle.at, this.#colours.blue("‖"), status === 0 ? "no response" : plain(text));
    }
  }

  #followFindings(attempt: Attempt): void {
    const printed = this.#printed.get(attempt.id);
    for (const [rule, { title }] of printed ?? []) {
      if (attempt.findings.some((finding) => finding.rule === rule)) continue;
      // Said even when there is no room: a false accusation must not be the last word.
      printed?.delete(rule);
      this.#about(attempt, this.#state.now, "↩", `withdrawn in the light of later traffic: ${plain(title)}`);
    }
    for (const finding of attempt.findings) {
      if (printed?.has(finding.rule) || !this.#hasRoom()) continue;
      this.#printed.set(attempt.id, (this.#printed.get(attempt.id) ?? new Map()).set(finding.rule, finding));
      const { sign, colour } = TONES[finding.severity];
      const paint = this.#colours[colour];
      const at = finding.rule === "gave-up" ? this.#state.now : finding.at;
      this.#about(attempt, at, paint(sign), paint(plain(finding.title)));
    }
  }

  #hasRoom(): boolean {
    if (this.#allowance < 1) {
      this.#skipped = true;
      return false;
    }
    this.#allowance--;
    return true;
  }

  #totals(now: number): void {
    const { requests, throttled, violations } = this.#state.summary();
    const totals = `${plural(requests, "request")}, ${formatCount(throttled)} throttled, ${plural(violations, "violation")}`;
    this.#line(now, this.#colours.dim(`… too much to list; so far ${totals}`));
    this.#totalsAt = now;
    this.#skipped = false;
  }

  #about({ method, url }: Attempt, at: number, sign: string, text: string): void {
    const { host, path } = splitUrl(url);
    this.#line(at, `${sign} ${plain(`${method} ${host}${path}`, 80)}  ${text}`);
  }

  #line(at: number, text: string): void {
    this.#text += `${this.#colours.dim(`${(at / 1000).toFixed(2).padStart(7)} s`)}  ${text}\n`;
  }
}

/** A line for each throttle, retry and finding. Call `flush` when the session has news. */
export function followSession(state: SessionState, stream: Terminal): { flush: () => void } {
  return new LiveLines(state, stream);
}
