import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFilter } from "../../renderer/traffic/filter";
import { attemptOf, findingOf, rowOf } from "./traffic";

const ROWS = [
  rowOf(0, { url: "https://api.github.com/repos/a/b?q=x+y", source: "upstream" }),
  rowOf(1, {
    url: "https://api.openai.com/v1/Chat",
    method: "POST",
    status: 429,
    throttled: true,
    source: "injected",
    fault: "rate-limit",
  }),
  rowOf(2, { url: "https://api.openai.com/v1/models", status: 503, throttled: true, source: "upstream" }),
  rowOf(3, { url: "https://localhost:8080/a b", status: undefined, endedAt: undefined }),
];
const ATTEMPTS = [
  [],
  [attemptOf(1, { findings: [findingOf("violation")] })],
  [attemptOf(2, { outcome: "waiting" })],
  [],
];

function matching(typed: string): number[] {
  const filter = parseFilter(typed);
  return ROWS.filter((row) => filter.test(row, ATTEMPTS[row.id])).map(({ id }) => id);
}

test.for<[string, number[]]>([
  ["", [0, 1, 2, 3]],
  ["CHAT", [1]],
  ["post", [1]],
  ["503", [2]],
  ["x+y", [0]],
  ["g.thub", []],
  ['"a b"', [3]],
  ["localhost:8080", [3]],
  ["status:4xx", [1]],
  ["status:200,503", [0, 2]],
  ["status:>429", [2]],
  ["status:<=429", [0, 1]],
  ["-status:200", [1, 2, 3]],
  ["host:openai !path:models", [1]],
  ["path:openai", []],
  ["fault:rate", [1]],
  ["rule:early", [1]],
  ["is:violation,waiting", [1, 2]],
  ["is:throttled is:real", [2]],
  ["is:pending", [3]],
])("%j lists %j", ([typed, ids]) => {
  expect(matching(typed)).toEqual(ids);
});

test.for(["-", "status:", '"', "is:"])("the half-typed %j hides nothing and is no error", (typed) => {
  expect(matching(typed)).toHaveLength(ROWS.length);
  expect(parseFilter(typed).problem).toBeUndefined();
});

test("a value that a field cannot take is named, and the other terms still apply", () => {
  expect(parseFilter("status:abc").problem).toBe("status: takes 429, 4xx or >=400");
  expect(matching("is:constructor openai")).toEqual([1, 2]);
});

test("a term and its negation part the rows between them", () => {
  const term = fc.stringMatching(/^[a-z0-9][a-z0-9/.*+?()[\\^$|]{0,5}$/);
  fc.assert(
    fc.property(term, (text) => {
      expect([...matching(text), ...matching(`-${text}`)].sort((a, b) => a - b)).toEqual([0, 1, 2, 3]);
    }),
    { seed: 1 },
  );
});
