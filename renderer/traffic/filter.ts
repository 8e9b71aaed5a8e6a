import type { Attempt } from "../../electron/core/judge/types";
import type { Row } from "../../electron/core/session/types";
import { splitUrl } from "../../electron/core/url";

export type RowTest = (row: Row, attempts: readonly Attempt[]) => boolean;

export interface Filter {
  test: RowTest;
  /** Why a term was left out. */
  problem?: string;
}

const hasFinding =
  (severity: string): RowTest =>
  (_row, attempts) =>
    attempts.some(({ findings }) => findings.some((finding) => finding.severity === severity));

const STATES: Record<string, RowTest> = {
  violation: hasFinding("violation"),
  warning: hasFinding("warning"),
  note: hasFinding("note"),
  throttled: (row) => row.throttled === true,
  retry: (_row, attempts) => attempts.some(({ retry }) => retry),
  waiting: (_row, attempts) => attempts.some(({ outcome }) => outcome === "waiting"),
  pending: (row) => row.endedAt === undefined,
  injected: (row) => row.source === "injected",
  offline: (row) => row.source === "offline",
  real: (row) => row.source === "upstream",
  error: (row) => row.error !== undefined || row.source === "proxy",
};

export const STATE_NAMES = Object.keys(STATES);

function containing(text: string, read: (row: Row) => string | undefined): RowTest {
  const pattern = new RegExp(text.replace(/[^\w]/g, "\\$&"), "i");
  return (row) => pattern.test(read(row) ?? "");
}

/** `429`, `4xx`, `4` or `>=400`. */
function statusTest(value: string): RowTest | undefined {
  const [, comparison, digits] = /^([<>]=?)?(\d{1,3})x{0,2}$/.exec(value) ?? [];
  if (!digits) return undefined;
  let [low, high] = [Number(digits.padEnd(3, "0")), Number(digits.padEnd(3, "9"))];
  if (comparison?.startsWith(">")) [low, high] = [comparison === ">" ? high + 1 : low, Infinity];
  else if (comparison) [low, high] = [0, comparison === "<" ? low - 1 : high];
  return ({ status }) => status !== undefined && status >= low && status <= high;
}

/** Each gives nothing for a value that it cannot read. */
const FIELDS: Record<string, (value: string) => RowTest | undefined> = {
  status: statusTest,
  is: (value) => (Object.hasOwn(STATES, value) ? STATES[value] : undefined),
  method: (value) => containing(value, (row) => row.method),
  host: (value) => containing(value, (row) => splitUrl(row.url).host),
  path: (value) => containing(value, (row) => splitUrl(row.url).path),
  fault: (value) => containing(value, (row) => row.fault),
  preset: (value) => containing(value, (row) => row.preset),
  rule: (value) => (_row, attempts) =>
    attempts.some(({ findings }) => findings.some(({ rule }) => rule.includes(value))),
};

const EXPECTED: Record<string, string> = {
  status: "429, 4xx or >=400",
  is: STATE_NAMES.join(", "),
};

function textTest(text: string): RowTest {
  const inUrl = containing(text, (row) => row.url);
  const method = text.toUpperCase();
  const status = Number(text);
  return (row, attempts) => row.method === method || row.status === status || inUrl(row, attempts);
}

/** Every term must hold. A term is text or `field:one,other`, and a leading `-` or `!` negates it. */
export function parseFilter(typed: string): Filter {
  const tests: RowTest[] = [];
  let problem: string | undefined;
  for (const [, negated, word = ""] of typed.toLowerCase().matchAll(/([-!]?)((?:"[^"]*"?|[^\s"])*)/g)) {
    const term = word.replaceAll('"', "");
    const [, name = "", values = ""] = /^(\w+):(.*)$/.exec(term) ?? [];
    const field = Object.hasOwn(FIELDS, name) ? FIELDS[name] : undefined;
    const read = field ? values.split(",").filter(Boolean).map(field) : term ? [textTest(term)] : [];
    const options = read.filter((option) => option !== undefined);
    if (options.length < read.length) problem ??= `${name}: takes ${EXPECTED[name]}`;
    if (options.length === 0) continue;
    tests.push((row, attempts) => options.some((option) => option(row, attempts)) === !negated);
  }
  return { test: (row, attempts) => tests.every((test) => test(row, attempts)), problem };
}
