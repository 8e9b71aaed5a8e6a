import fc from "fast-check";
import { expect, test } from "vitest";
import { describeLane, extentOf, type Lane } from "../../renderer/timeline/lane";
import {
  formatMoment,
  fractionAt,
  framed,
  lengthOf,
  panned,
  timeAt,
  within,
  zoomed,
} from "../../renderer/timeline/span";
import { attemptOf, findingOf, rowOf } from "./traffic";

const spans = fc
  .tuple(fc.nat(1e7), fc.integer({ min: 10, max: 1e7 }))
  .map(([from, length]) => ({ from, to: from + length }));
const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

test("zooming leaves the moment under the pointer where it is", () => {
  fc.assert(
    fc.property(spans, between(0.001, 1000), between(0, 1), (span, factor, anchor) => {
      expect(fractionAt(zoomed(span, factor, anchor), timeAt(span, anchor))).toBeCloseTo(anchor);
    }),
    { seed: 1 },
  );
});

test("zooming in stops before a span is empty", () => {
  expect(lengthOf(zoomed({ from: 0, to: 100 }, 0))).toBe(5);
});

test("a range stops at the session's ends, and is none once it covers the session", () => {
  const session = { from: 0, to: 1000 };
  expect(within(panned({ from: 600, to: 800 }, 3), session)).toEqual({ from: 800, to: 1000 });
  expect(within({ from: -50, to: 50 }, session)).toEqual({ from: 0, to: 100 });
  expect(within({ from: 10, to: 1010 }, session)).toBeNull();
});

test("a frame holds its span with a margin on both sides", () => {
  fc.assert(
    fc.property(spans, (span) => framed(span).from < span.from && framed(span).to > span.to),
    { seed: 1 },
  );
});

test.for<[number, number, string]>([
  [4250, 1, "4.250 s"],
  [4250, 50, "4.25 s"],
  [59_960, 100, "1:00.0"],
  [125_000, 1000, "2:05"],
  [3_725_000, 5000, "1:02:05"],
])("%d ms in steps of %d reads %s", ([ms, step, text]) => {
  expect(formatMoment(ms, step)).toBe(text);
});

const throttled = (deadline: number, outcome) => ({
  row: rowOf(0, { status: 429 }),
  attempt: attemptOf(0, { throttle: { kind: "retryable", at: 0, deadline }, outcome }),
});
const retried = (waitedMs: number, fields = {}): Lane => [
  throttled(2000, "retried"),
  {
    row: rowOf(1),
    attempt: attemptOf(1, {
      call: 0,
      retry: { of: 0, link: "inferred", askedMs: 2000, waitedMs },
      ...fields,
    }),
  },
];

test.for<[string, string, Lane]>([
  ["plain", "200 in 10 ms", [{ row: rowOf(0) }]],
  ["plain", "pending", [{ row: rowOf(0, { status: undefined, endedAt: undefined }) }]],
  ["waiting", "1.5 s left", [throttled(2000, "waiting")]],
  ["waiting", "no retry yet", [throttled(100, "waiting")]],
  ["kept", "asked 2 s, waited 2.1 s", retried(2100)],
  ["kept", "asked 2 s, waited 2.1 s, failed", retried(2100, { outcome: "failed" })],
  ["violation", "asked 2 s, waited 40 ms", retried(40, { findings: [findingOf("violation")] })],
  ["warning", "no-backoff: asked 2 s, waited 2.1 s", retried(2100, { findings: [findingOf("warning")] })],
])("a lane reads: %s, %s", ([tone, text, lane]) => {
  expect(describeLane(lane, 500, true)).toEqual({ tone, text });
});

test("a stored session counts nothing down", () => {
  expect(describeLane([throttled(2000, "waiting")], 500, false).text).toBe("asked 2 s, no retry");
});

test("a wait of a day does not squeeze the other lanes out of sight", () => {
  expect(extentOf([[throttled(86_400_000, "waiting")]], 0)).toEqual({ from: 0, to: 20_000 });
});
