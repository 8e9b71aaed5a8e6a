import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePreset } from "../../../electron/core/presets/compile";
import { parseJsonc } from "../../../electron/core/presets/jsonc";
import { SeenResponse } from "../../../electron/core/presets/message";
import { SeenRequest } from "../../../electron/core/presets/seen-request";
import { DEFAULT_SETTINGS } from "../../../electron/core/settings";
import { Throttler } from "../../../electron/core/throttle/throttler";
import { UserError } from "../../../electron/core/user-error";
import { BUILT_IN_TEXTS } from "../../../electron/engine/presets/built-in";
import { loadPreset } from "../../../electron/engine/presets/load";
import { scratch } from "./scratch";

const response = {
  statusCode: 429,
  headers: [{ name: "Retry-After", value: "@dynamic=3" }],
  body: { a: "b" },
};
const DEV_PROXY = {
  "main.json": {
    plugins: [
      "GenericRandomError",
      "GraphRandomError",
      "RateLimiting",
      "LanguageModelRateLimiting",
      "Latency",
    ].map((name) => ({ name: `${name}Plugin`, enabled: true, configSection: "options" })),
    urlsToWatch: ["https://api.acme.test/*"],
    options: {
      rate: 50,
      retryAfterInSeconds: 5,
      errorsFile: "errors.json",
      rateLimit: 2,
      resetTimeWindowSeconds: 60,
      headerLimit: "Limit",
      whenLimitExceeded: "Custom",
      customResponseFile: "refusal.json",
      maxMs: 10,
    },
  },
  "errors.json": { errors: [{ request: { url: "*", method: "GET" }, responses: [response] }] },
  "refusal.json": response,
};
const PRESETS = [...BUILT_IN_TEXTS].map(([id, text]) => ({ "main.json": parseJsonc(id, text).value }));

const AWKWARD = [
  null,
  "",
  0,
  -1,
  1e308,
  "{{",
  "{{#url}}",
  "{{wait.date}}",
  "@",
  "!",
  "*",
  "\0",
  "a\r\nb",
  "__proto__",
];
const anyValue = fc.oneof(fc.constantFrom(...AWKWARD), fc.jsonValue({ maxDepth: 2 }));

/** Replaces the field that `turns` lead to, going as deep as there are turns. */
function replaceAt(node, [turn, ...turns]: number[], value) {
  const keys = typeof node === "object" && node !== null ? Object.keys(node) : [];
  if (turn === undefined || keys.length === 0) return value;
  const key = keys[turn % keys.length];
  return Object.assign(Array.isArray(node) ? [...node] : { ...node }, {
    [key]: replaceAt(node[key], turns, value),
  });
}

const samples = fc.oneof(fc.constantFrom(...PRESETS), fc.constant(DEV_PROXY));
const withFieldChanged = fc
  .tuple(samples, fc.array(fc.nat(), { minLength: 2, maxLength: 7 }), anyValue)
  .map(([files, turns, value]) => Object.entries(replaceAt(files, turns, value)))
  .map((files) => files.map(([name, content]) => [name, JSON.stringify(content)]));
const withTextSpliced = fc
  .tuple(
    fc.constantFrom(...BUILT_IN_TEXTS.values()),
    fc.nat(),
    fc.nat(20),
    fc.string({ unit: "binary-ascii" }),
  )
  .map(([text, place, length, inserted]) => {
    const start = place % text.length;
    return [["main.json", text.slice(0, start) + inserted + text.slice(start + length)]];
  });

/** Throttles a few requests, and reads each answer back. */
function exercise(data) {
  const preset = compilePreset(data);
  const throttler = new Throttler({ ...DEFAULT_SETTINGS, failureRate: 100, maxFaults: 1 }, () => 0);
  const moment = { wallClock: 1.8e12, waitAsDate: true, uuid: "0" };
  for (let now = 0; now < 3; now++) {
    const request = new SeenRequest(preset, { method: "GET", url: "https://api.acme.test/a", headers: [] });
    const { status, headers, body } = throttler.decide(request, undefined, now).answer(now, moment);
    expect(headers.join()).toMatch(/^[ -~]*$/);
    expect(throttler.delayMs(request)).toBeLessThan(2 ** 31);
    const throttle = preset.reader.throttle(
      request,
      new SeenResponse(status, headers, () => body.join("")),
      1.8e12,
    );
    expect(throttle?.waitMs ?? 0).toBeGreaterThanOrEqual(0);
  }
}

test("a damaged preset or Dev Proxy configuration either works or is refused with the name of its file", async () => {
  const at = scratch();
  const outcomes = new Set();
  const worksOrIsRefused = async (files) => {
    for (const [name, text] of files) writeFileSync(at(name), text);
    const result = await loadPreset(at("main.json")).catch((error) => error);
    outcomes.add(result instanceof Error);
    if (!(result instanceof Error)) return exercise(result.preset);
    expect(result).toBeInstanceOf(UserError);
    expect(result.message).toContain(at(""));
  };
  const damaged = fc.oneof({ arbitrary: withFieldChanged, weight: 4 }, withTextSpliced);
  await fc.assert(fc.asyncProperty(damaged, worksOrIsRefused), {
    seed: 1,
    numRuns: 400,
  });
  expect(outcomes.size).toBe(2);
});
