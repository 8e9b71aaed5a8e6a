import type { Budget, Throttle } from "../session/events";
import { compileRequestMatch, compileResponseMatch } from "./match";
import type { SeenResponse } from "./message";
import type { BudgetSignal, Preset, ResponseValue, WaitFormat, WaitSignal } from "./schema";
import type { SeenRequest } from "./seen-request";
import { parseHttpDate, parseWait } from "./wait-values";

type Wait = Pick<Throttle, "waitMs" | "signal" | "absolute" | "hidden">;
type WaitReader = (response: SeenResponse, wallClock: number) => Wait | undefined;
type ValueReader = (response: SeenResponse) => string | undefined;

const THROTTLE_STATUSES = new Set([429, 503, 529]);
const LONGEST_SIGNAL = 200;

export const isRedirect = (status: number): boolean => status >= 300 && status < 400 && status !== 304;

/** Reads a response, real or injected, by a preset's rules: is it a throttle, for how long, and what remains? */
export class ResponseReader {
  readonly #recognisers;
  readonly #waits: { header?: string; read: WaitReader }[];
  readonly #budgets;
  /** Statuses that are a throttle only when they state a wait. */
  readonly #waitStatuses: Set<number>;

  constructor(preset: Preset) {
    this.#recognisers = preset.recognise.map((rule) => ({
      rule,
      applies: compileRequestMatch(rule.when),
      matchesHead: compileResponseMatch({ ...rule.if, bodyContains: undefined }),
      matches: compileResponseMatch(rule.if),
    }));
    this.#waits = preset.waits.map((signal) => ({
      header: signal.header?.toLowerCase(),
      read: compileWait(signal),
    }));
    this.#budgets = preset.budgets.map(compileBudget);
    const faultStatuses = Object.values(preset.faults).map((fault) => fault.status);
    this.#waitStatuses = new Set([413, ...faultStatuses.filter((status) => status >= 400)]);
  }

  /** Whether the body must be read before this response can be judged or stored. */
  needsBody(request: SeenRequest, head: SeenResponse): boolean {
    if (THROTTLE_STATUSES.has(head.status) || (request.items && head.status < 300)) return true;
    if (this.#waitStatuses.has(head.status) && head.header("retry-after") !== undefined) return true;
    return this.#recognisers.some(({ applies, matchesHead }) => matchesHead(head) && applies(request));
  }

  throttle(request: SeenRequest, response: SeenResponse, wallClock: number): Throttle | undefined {
    const { status } = response;
    const rule = this.#recognisers.find(
      ({ applies, matchesHead, matches }) => matchesHead(response) && applies(request) && matches(response),
    )?.rule;
    if (rule?.as === "none") return undefined;
    if (rule?.as === "permanent") return { kind: "permanent", reason: rule.reason };
    const certain = rule !== undefined || THROTTLE_STATUSES.has(status);
    if (!certain && !this.#waitStatuses.has(status) && !isRedirect(status)) return undefined;
    const wait = this.#wait(request, response, wallClock);
    return certain || wait?.waitMs !== undefined
      ? { kind: "retryable", reason: rule?.reason, ...wait }
      : undefined;
  }

  budgets(response: SeenResponse, wallClock: number): Budget[] | undefined {
    let found: Budget[] | undefined;
    for (const read of this.#budgets) {
      const budget = read(response, wallClock);
      if (budget) (found ??= []).push(budget);
    }
    return found;
  }

  #wait(request: SeenRequest, response: SeenResponse, wallClock: number): Wait | undefined {
    let unreadable: Wait | undefined;
    for (const { header, read } of this.#waits) {
      const wait = read(response, wallClock);
      if (wait?.waitMs !== undefined) {
        return header !== undefined && hiddenByCors(request, response, header)
          ? { ...wait, hidden: true }
          : wait;
      }
      unreadable ??= wait;
    }
    return unreadable;
  }
}

function hiddenByCors(request: SeenRequest, response: SeenResponse, header: string): boolean {
  const origin = request.header("origin");
  if (origin === undefined || origin === request.parts.origin) return false;
  const exposed = (response.header("access-control-expose-headers") ?? "").toLowerCase().split(/ ?, ?/);
  return !exposed.includes(header) && !exposed.includes("*");
}

function compileValue({ header, bodyField, after }: ResponseValue = {}): ValueReader {
  const name = header?.toLowerCase();
  const path = bodyField?.split(".");
  return (response) => {
    const text = name === undefined ? path && response.fieldText(path) : response.header(name);
    if (text === undefined) return undefined;
    if (after === undefined) return text;
    const start = text.indexOf(after);
    return start < 0 ? undefined : /^(?:\w|\.\d){1,40}/.exec(text.slice(start + after.length))?.[0];
  };
}

function compileWait(signal: WaitSignal): WaitReader {
  const applies = compileResponseMatch(signal.if);
  const readValue = compileValue(signal);
  const { minimum, deficit } = signal;
  const source = signal.header?.toLowerCase() ?? signal.bodyField;
  return (response, wallClock) => {
    if (!applies(response)) return undefined;
    if (minimum !== undefined)
      return { waitMs: minimum * 1000, signal: `the documented minimum of ${minimum} s` };
    if (deficit) {
      const [needed, available, perSecond] = [deficit.needed, deficit.available, deficit.perSecond].map(
        (field) => Number(response.fieldText(field.split("."))),
      );
      const waitMs = Math.max(0, ((needed! - available!) / perSecond!) * 1000);
      if (!Number.isFinite(waitMs)) return undefined;
      return { waitMs, signal: `cost ${needed}, ${available} available, ${perSecond} restored a second` };
    }
    const value = readValue(response);
    if (value === undefined) return undefined;
    return {
      signal: `${source}: ${value.slice(0, LONGEST_SIGNAL)}`,
      ...readSpan(value, signal.format, response, wallClock),
    };
  };
}

function readSpan(
  text: string,
  format: WaitFormat,
  response: SeenResponse,
  wallClock: number,
): Wait | undefined {
  const value = parseWait(text, format, wallClock);
  if (!value) return undefined;
  if ("ms" in value) return { waitMs: value.ms };
  // A client may count from its own clock or from the server's: the earlier reading accuses neither.
  const serverClock = parseHttpDate(response.header("date") ?? "", wallClock) ?? wallClock;
  return { waitMs: Math.max(0, value.until - Math.max(wallClock, serverClock)), absolute: true };
}

function compileBudget(
  signal: BudgetSignal,
): (response: SeenResponse, wallClock: number) => Budget | undefined {
  const [readLimit, readRemaining, readUsed, readReset] = [
    signal.limit,
    signal.remaining,
    signal.used,
    signal.reset,
  ].map((value) => compileValue(value)) as [ValueReader, ValueReader, ValueReader, ValueReader];
  const nameHeader = signal.nameHeader?.toLowerCase();
  return (response, wallClock) => {
    const stated = (signal.remaining ? readRemaining : readUsed)(response);
    if (stated === undefined) return undefined;
    const limit = parseFloat(readLimit(response) ?? "");
    const remaining = signal.remaining ? parseFloat(stated) : limit - parseFloat(stated);
    if (!(remaining >= 0) || !Number.isFinite(remaining)) return undefined;
    const name = (nameHeader && response.header(nameHeader)) || signal.name;
    const budget: Budget = {
      name,
      remaining,
      limit: limit > 0 && Number.isFinite(limit) ? limit : undefined,
    };
    if (remaining > 0 || !signal.reset) return budget;
    const reset = readSpan(readReset(response) ?? "", signal.reset.format, response, wallClock);
    if (reset?.waitMs === undefined) return budget;
    // A bucket has room once one unit is back. Its reset, if a date, was rounded up by as much as a second.
    const refillMs = Math.max(0, reset.waitMs - (reset.absolute ? 1000 : 0));
    budget.blockedMs = signal.refills ? refillMs / (budget.limit ?? Infinity) : reset.waitMs;
    return budget;
  };
}
