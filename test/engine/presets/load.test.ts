import { renameSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { presetFromForm } from "../../../electron/core/presets/from-form";
import { UserError } from "../../../electron/core/user-error";
import {
  listPresets,
  loadPreset,
  saveUserPreset,
  watchPresetFiles,
} from "../../../electron/engine/presets/load";
import { scratch } from "./scratch";

const urls = ["https://api.acme.test/*"];

async function load(content: unknown, name = "acme.jsonc") {
  return (await loadPreset(scratch({ [name]: content })(name))).preset;
}

describe("names", () => {
  test.each([
    ["github-rate-limiting", "github"],
    ["openai-throttling", "openai"],
    ["anthropic-throttling", "anthropic"],
    ["microsoft-graph-rate-limiting", "microsoft-graph"],
    ["OpenAI", "openai"],
  ])("%s selects %s", async (name, id) => {
    scratch();
    expect(await loadPreset(name)).toMatchObject({ reference: id, builtIn: true });
  });

  test("a preset in the user's folder is found by its file name, id or alias", async () => {
    const at = scratch({ "presets/Café API.jsonc": { id: "coffee", aliases: ["tea"], urls } });
    for (const name of ["cafe-api", "coffee", "tea"])
      expect((await loadPreset(name)).reference).toBe(at("presets/Café API.jsonc"));
  });

  test("an unknown name is answered with the known ones", async () => {
    scratch({ "presets/acme.json": { urls } });
    await expect(loadPreset("opnai")).rejects.toThrow(/unknown preset "opnai".*openai.*acme$/);
  });

  test("a broken file in the user's folder hides no other", async () => {
    scratch({ "presets/bad.jsonc": "{", "presets/good.jsonc": { urls }, "presets/notes.txt": "x" });
    const { presets, problems } = await listPresets();
    expect(presets.filter(({ builtIn }) => !builtIn).map(({ preset }) => preset.id)).toEqual(["good"]);
    expect(problems).toEqual([expect.stringContaining("bad.jsonc:1: not valid JSON")]);
  });
});

describe("a short file", () => {
  test("needs only URLs", async () => {
    expect(await load({ urls })).toMatchObject({
      id: "acme",
      example: { url: "https://api.acme.test/example" },
      faults: { "rate-limit": { status: 429, default: true, headers: { "Retry-After": "{{retryAfter}}" } } },
    });
  });

  test("has its own faults injected, not the one that it is given", async () => {
    const { faults } = await load({ urls, faults: { busy: { status: 503 } } });
    expect([faults.busy.default, faults["rate-limit"].default]).toEqual([true, false]);
  });

  test("has its wait read back from wherever its fault states it", async () => {
    const faults = {
      a: { headers: { "X-Wait": "{{wait.ms}}" } },
      b: { body: { error: { in: "{{#wait}}" } } },
    };
    expect((await load({ urls, faults })).waits.slice(2)).toEqual([
      { header: "X-Wait", format: "milliseconds" },
      { bodyField: "error.in", format: "seconds" },
    ]);
  });

  const saved = '// Café\r\n{\r\n"urls": ["https://api.acme.test/*",], /* soon */ "retryAfter": 7,\r\n}\r\n';
  test.each([
    ["a BOM, CRLF, comments and trailing commas", `\uFEFF${saved}`, "acme.jsonc"],
    ["UTF-16", Buffer.from(`\uFEFF${saved}`, "utf16le"), "acme.json"],
    ["YAML", "urls:\n  - https://api.acme.test/*\nretryAfter: 7\n", "acme.yaml"],
  ])("reads the same with %s", async (_form, content, name) => {
    expect(await load(content, name)).toEqual(await load({ urls, retryAfter: 7 }));
  });
});

describe("extends", () => {
  test("changes only what it names", async () => {
    const { preset: base } = await loadPreset("openai");
    const preset = await load({
      extends: "openai",
      limits: { requests: { size: 3 }, tokens: null },
      faults: { "rate-limit": { headers: { "RETRY-AFTER": "9" }, text: "slow down" } },
      offline: [{ when: { urls: ["*/files"] }, body: [] }],
    });
    expect(preset).toMatchObject({ id: "acme", aliases: [], urls: base.urls, example: base.example });
    expect(preset.limits).toEqual({ requests: { ...base.limits.requests, size: 3 } });
    expect(preset.faults["rate-limit"]).toEqual({
      ...base.faults["rate-limit"],
      headers: { "retry-after": "9" },
      text: "slow down",
      body: undefined,
    });
    expect(preset.offline.slice(1)).toEqual(base.offline);
  });

  test("takes a path from the file's own folder, and lists both files", async () => {
    const at = scratch({ "a/one.json": { extends: "../two.json" }, "two.json": { urls, retryAfter: 9 } });
    expect(await loadPreset(at("a/one.json"))).toMatchObject({
      preset: { id: "one", retryAfter: 9 },
      files: [at("a/one.json"), at("two.json")],
    });
  });
});

test.each([
  [
    { urls, faults: { busy: { status: "503" } } },
    "acme.jsonc:7: faults.busy.status: expected number, received string",
  ],
  [{ urls, retryafter: 1 }, "acme.jsonc:5: retryafter: no such field; expected one of"],
  [{ version: 2, urls }, "acme.jsonc:2: version: expected 1"],
  [{}, "acme.jsonc:1: urls: expected array, but it is missing"],
  [
    { urls, limits: { a: { size: 1, fault: "nope" } } },
    "acme.jsonc:8: limits.a.fault: expected one of rate-limit",
  ],
  [{ urls, headers: { "X A": "1" } }, "acme.jsonc:6: headers.X A: expected a header name"],
  [
    { urls, headers: { A: "{{retry_after}}" } },
    "acme.jsonc:6: headers.A: {{retry_after}} is not a template name",
  ],
  [{ extends: "./acme.jsonc" }, "extends itself"],
  [{ extends: "nope" }, 'acme.jsonc:2: extends: unknown preset "nope"'],
  ['{\n"urls": []\n"name": "x"}', "acme.jsonc:3: not valid JSON: comma expected"],
  ["// nothing", "the file is empty"],
  [Buffer.from('{"name": "café"}', "latin1"), "not UTF-8"],
  ["[".repeat(1e6), "nested more than 64 levels"],
  [`{"urls": [${"1,".repeat(1e6)}]}`, "more than 100,000 values"],
  [{ urls: Array(1001).fill("a") }, "urls: expected array to have <=1000 items"],
  [" ".repeat(9 * 1024 ** 2), "larger than 8 MB"],
])("mistake %# is named: $1", async (content, message) => {
  const error = await load(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
});

test("a file in the first version of the format loads", async () => {
  expect((await loadPreset("test/fixtures/preset-v1.jsonc")).preset).toMatchObject({
    retryAfter: 5,
    limits: { requests: { kind: "window", size: 100, seconds: 60, fault: "rate-limit" } },
    faults: { "rate-limit": { status: 429, body: { error: "slow_down" } } },
  });
});

test("a saved preset loads again, is private, and replaces no other", async () => {
  const at = scratch();
  const input = presetFromForm({ name: "Stripe", urls, status: 503, retryAfter: 4, limit: "5/10s" });
  const [first, second] = [await saveUserPreset(input), await saveUserPreset(input)];
  expect([first.preset.id, second.preset.id]).toEqual(["stripe-2", "stripe-3"]);
  expect(await loadPreset("stripe-2")).toEqual(first);
  expect(first.preset).toMatchObject({ retryAfter: 4, limits: { requests: { size: 5, seconds: 10 } } });
  expect(statSync(first.reference).mode & 0o077).toBe(0);
  expect(statSync(at("presets/preset.schema.json")).size).toBeGreaterThan(0);
});

test("saves are noticed, also by replacing the file, and in the user's folder", async () => {
  const at = scratch({ "acme.jsonc": { urls } });
  const onChange = vi.fn();
  onTestFinished(watchPresetFiles([at("acme.jsonc")], onChange));
  const replace = () => {
    writeFileSync(at("acme.tmp"), "{}");
    renameSync(at("acme.tmp"), at("acme.jsonc"));
  };
  for (const save of [replace, replace, () => writeFileSync(at("presets/new.jsonc"), "{}")]) {
    onChange.mockClear();
    save();
    await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), 10_000);
  }
});
