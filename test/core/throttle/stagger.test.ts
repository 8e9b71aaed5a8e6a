import { pairs, range } from "d3-array";
import { expect, test } from "vitest";
import { staggerOf } from "../../../electron/core/throttle/stagger";

const staggers = (latencyMs) => range(500).map((exchange) => staggerOf(exchange, latencyMs));

test("answers that follow each other are staggered by more than a timer's error", () => {
  expect(Math.min(...pairs(staggers(50), (a, b) => Math.abs(a - b)))).toBeGreaterThan(35);
});

test.each([
  [0, 0],
  [10, 20],
  [50, 100],
  [2000, 100],
])("with a latency of %i ms, an answer takes at most %i ms more", (latencyMs, mostMs) => {
  expect(staggers(latencyMs).filter((ms) => ms < 0 || ms > mostMs)).toEqual([]);
});
