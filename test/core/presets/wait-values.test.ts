import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { parseWait } from "../../../electron/core/presets/wait-values";

const NOW = Date.UTC(2026, 0, 1);
const MOMENT = Date.UTC(2026, 6, 6, 8, 49, 37);
const FORMATS = ["retry-after", "seconds", "milliseconds", "duration", "epoch", "rfc3339"];

afterEach(() => vi.unstubAllEnvs());

test.each(["UTC", "America/Los_Angeles", "Asia/Kathmandu"])("the three date forms agree in %s", (zone) => {
  vi.stubEnv("TZ", zone);
  const forms = [
    "Mon, 06 Jul 2026 08:49:37 GMT",
    "Monday, 06-Jul-26 08:49:37 GMT",
    "Mon Jul  6 08:49:37 2026",
  ];
  expect(forms.map((form) => parseWait(form, "retry-after", NOW))).toEqual(Array(3).fill({ until: MOMENT }));
});

test.each([
  [" 120 ", "retry-after", { ms: 120_000 }],
  ["0.5", "retry-after", { ms: 500 }],
  ["4294967296", "retry-after", { ms: 4_294_967_296_000 }],
  ["Sunday, 06-Nov-94 08:49:37 GMT", "retry-after", { until: Date.UTC(1994, 10, 6, 8, 49, 37) }],
  [String(MOMENT / 1000), "seconds", { until: MOMENT }],
  ["250", "milliseconds", { ms: 250 }],
  ["6m0.5s", "duration", { ms: 360_500 }],
  ["20ms", "duration", { ms: 20 }],
  [String(MOMENT / 1000), "epoch", { until: MOMENT }],
  ["2026-07-06T10:49:37+02:00", "rfc3339", { until: MOMENT }],
])("%j as %s", (text, format, wait) => expect(parseWait(text, format, NOW)).toEqual(wait));

test.each(["", "soon", "-5", "1e3", "0x10", "5 seconds", "Mon, 31 Feb 2026 08:49:37 GMT", "2026-07-06"])(
  "Retry-After: %j is no hint",
  (text) => expect(parseWait(text, "retry-after", NOW)).toBeUndefined(),
);

test("any moment survives being written as an HTTP date", () => {
  const roundTrips = (seconds) => {
    const until = seconds * 1000;
    expect(parseWait(new Date(until).toUTCString(), "retry-after", NOW)).toEqual({ until });
  };
  fc.assert(fc.property(fc.integer({ min: 0, max: 2 ** 33 }), roundTrips), { seed: 1 });
});

test("any text gives a finite wait or none", () => {
  const pieces = [
    "Mon, ",
    "Monday, ",
    "06",
    "99",
    "-",
    " ",
    "Jul",
    "2026",
    "08:49:37",
    " GMT",
    ".",
    "ms",
    "h",
    "T",
    "Z",
  ];
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 }),
  );
  const isFinite = (value, format) =>
    Object.values(parseWait(value, format, NOW) ?? {}).every(Number.isFinite);
  fc.assert(fc.property(text, fc.constantFrom(...FORMATS), isFinite), { seed: 1, numRuns: 5000 });
});
