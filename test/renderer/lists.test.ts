import fc from "fast-check";
import { expect, test } from "vitest";
import { SEVERITIES } from "../../electron/core/report/calls";
import { Group, groupByEndpoint } from "../../renderer/list/groups";
import { SortedRows } from "../../renderer/requests/sorted-rows";
import { parseFilter } from "../../renderer/traffic/filter";
import { Histogram, MARK } from "../../renderer/traffic/histogram";
import { Matches } from "../../renderer/traffic/matches";
import { Mirror } from "../../renderer/traffic/mirror";
import { attemptOf, findingOf, rowOf } from "./traffic";

const change = fc.record({
  target: fc.nat(),
  status: fc.constantFrom(200, 429, 503),
  attempt: fc.option(
    fc.record({ target: fc.nat(), call: fc.nat(4), severities: fc.subarray([...SEVERITIES]) }),
  ),
});
const batches = fc.array(fc.array(change, { maxLength: 5 }), { maxLength: 25, size: "max" });

/** Adds or changes rows and attempts as the engine may: an attempt can move to another call, but keeps its exchange. */
function applyBatch(mirror: Mirror, batch): Set<number> {
  const changed = new Set<number>();
  for (const { target, status, attempt } of batch) {
    const id = Math.min(mirror.rows.length, target % (2 * mirror.rows.length + 1));
    const attemptId = Math.min(mirror.attempts.length, attempt?.target % (2 * mirror.attempts.length + 1));
    const exchange = mirror.attempts[attemptId]?.exchange ?? id;
    const attempts = attempt
      ? [attemptOf(attemptId, { exchange, call: attempt.call, findings: attempt.severities.map(findingOf) })]
      : [];
    for (const row of mirror.apply({ rows: [rowOf(id, { status })], attempts, budgets: [] }))
      changed.add(row);
  }
  return changed;
}

const listsOf = (matches: Matches) => [
  matches.rows,
  matches.lanes,
  SEVERITIES.map((severity) => matches.findings(severity)),
];

test("a call has one lane, where its first matching exchange is", () => {
  const mirror = new Mirror();
  const rows = [429, 200, 429, 200].map((status, id) => rowOf(id, { status }));
  const attempts = [0, 2, 3].map((exchange, id) => attemptOf(id, { exchange, call: 0 }));
  mirror.apply({ rows, attempts, budgets: [] });
  const lanes = (filter: string, range = null) => new Matches(mirror, parseFilter(filter).test, range).lanes;
  expect(lanes("")).toEqual([~0, 1]);
  expect(lanes("status:200")).toEqual([1, ~0]);
  expect(lanes("", { from: 150, to: 250 })).toEqual([~0]);
});

test("lists that are updated batch by batch equal lists that are made afresh", () => {
  const filters = fc.constantFrom("", "status:429", "is:violation", "-is:note");
  fc.assert(
    fc.property(batches, filters, fc.option(fc.constant({ from: 200, to: 900 })), (all, filter, range) => {
      const mirror = new Mirror();
      const make = () => new Matches(mirror, parseFilter(filter).test, range);
      const matches = make();
      for (const batch of all) {
        matches.update(applyBatch(mirror, batch));
        expect(listsOf(matches)).toEqual(listsOf(make()));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("rows stay sorted as they come and change, in the order sent among equals", () => {
  fc.assert(
    fc.property(batches, (all) => {
      const mirror = new Mirror();
      const sorted = new SortedRows(mirror.rows, (row) => row.status);
      for (const batch of all) {
        applyBatch(mirror, batch);
        expect(sorted.ids()).toEqual(mirror.rows.toSorted((a, b) => a.status - b.status).map(({ id }) => id));
      }
    }),
    { seed: 1 },
  );
});

test("groups join URLs that differ by an id, and a closed one keeps only its heading", () => {
  const mirror = new Mirror();
  const rows = ["users/1", "models", "users/2?page=3"].map((path, id) =>
    rowOf(id, { url: `https://a.test/${path}` }),
  );
  mirror.apply({ rows, attempts: [], budgets: [] });
  const entries = groupByEndpoint([0, 1, 2], mirror, (id) => id, ["GET a.test/models"]);
  expect(entries.map((entry) => (entry instanceof Group ? entry.endpoint : entry))).toEqual([
    "GET a.test/users/{id}",
    0,
    2,
    "GET a.test/models",
  ]);
});

test("the overview counts an exchange once, under its gravest mark, and forgets a withdrawn finding", () => {
  const mirror = new Mirror();
  const judge = (findings) =>
    mirror.apply({
      rows: [rowOf(0, { throttled: true })],
      attempts: [attemptOf(0, { findings })],
      budgets: [],
    });
  judge([findingOf("warning"), findingOf("violation")]);
  expect(mirror.histogram.bars(0, 1000, 1)).toEqual([[0, 0, 0, 1]]);
  judge([]);
  expect(mirror.histogram.bars(0, 1000, 1)).toEqual([[0, 1, 0, 0]]);
});

test("the overview keeps each exchange in its place as a session grows to a day", () => {
  const day = 86_400_000;
  const histogram = new Histogram();
  for (const at of [0, 5, day * 0.6, day]) histogram.add(at, MARK.plain, 1);
  expect(histogram.bars(0, day, 4).map(([plain]) => plain)).toEqual([2, 0, 1, 1]);
});
