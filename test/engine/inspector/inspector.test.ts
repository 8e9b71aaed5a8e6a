import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import type { AppState } from "../../../electron/core/contract";
import { Inspector } from "../../../electron/engine/inspector/inspector";
import { scratchFolder } from "../../support/cli";

let preferencesFile: string;

beforeEach(() => {
  const home = scratchFolder();
  vi.stubEnv("RETRYSCOPE_HOME", home);
  preferencesFile = path.join(home, "preferences.json");
});

async function open(settings?: object) {
  const inspector = await Inspector.open();
  onTestFinished(() => inspector.close());
  if (settings) await inspector.call("updateSettings", { port: 0, offline: true, ...settings });
  return { inspector, state: () => inspector.call("getState") as Promise<AppState> };
}

test("preferences in format 1 open whole", async () => {
  const stored = readFileSync(path.join(import.meta.dirname, "../../fixtures/preferences-v1.json"), "utf8");
  writeFileSync(preferencesFile, stored);
  const { settings, recentCommands } = JSON.parse(stored);
  expect(await (await open()).state()).toMatchObject({ settings, recentCommands, problems: [] });
});

test("preferences that an editor saved with a BOM and CRLF are read", async () => {
  await (await open({ failureRate: 35 })).inspector.close();
  writeFileSync(preferencesFile, `\ufeff${readFileSync(preferencesFile, "utf8").replaceAll("\n", "\r\n")}`);
  expect(await (await open()).state()).toMatchObject({ settings: { failureRate: 35 }, problems: [] });
});

test("preferences from a newer version are named, and left as they are", async () => {
  const newer = JSON.stringify({ format: "retryscope-preferences", version: 2 });
  writeFileSync(preferencesFile, newer);
  const { inspector, state } = await open({ failureRate: 35 });
  expect((await state()).problems[0]?.message).toContain("from a newer Retryscope");
  await inspector.close();
  expect(readFileSync(preferencesFile, "utf8")).toBe(newer);
});

test("a remembered preset that is gone gives way to the default, and the other settings stay", async () => {
  const preset = path.join(scratchFolder(), "billing.jsonc");
  writeFileSync(preset, JSON.stringify({ extends: "generic", urls: ["https://billing.example.test/*"] }));
  await (await open({ presets: [preset], failureRate: 35 })).inspector.close();
  rmSync(preset);
  const { settings, problems } = await (await open()).state();
  expect(settings).toMatchObject({ presets: ["openai"], failureRate: 35 });
  expect(problems[0]?.message).toContain("billing.jsonc");
});

test("a command that holds a credential is not remembered on disk", async () => {
  const { inspector } = await open({});
  for (const command of ["echo harmless", "OPENAI_API_KEY=sk-0123456789abcdefghij echo hello"])
    await inspector.call("runCommand", { command, folder: "" });
  await inspector.close();
  expect(JSON.parse(readFileSync(preferencesFile, "utf8")).recentCommands).toEqual([
    { command: "echo harmless", folder: "" },
  ]);
});

test("a token that the preset marks in a path is in neither the session's title nor the preferences", async () => {
  const { inspector } = await open({ presets: ["slack"] });
  const command = "echo https://hooks.slack.com/services/T01/B02/hunter2";
  await inspector.call("runCommand", { command, folder: "" });
  const { file } = inspector.shownSession;
  await inspector.call("updateSettings", { presets: ["openai"] });
  await inspector.close();
  expect(readFileSync(file, "utf8")).toContain("/services/T01/B02/***");
  for (const stored of [file, preferencesFile]) expect(readFileSync(stored, "utf8")).not.toContain("hunter2");
});

test("nothing takes the demo online", async () => {
  const { inspector } = await open({});
  await inspector.call("runDemo");
  await inspector.call("updateSettings", { offline: false });
  expect(inspector.capture?.settingsInEffect.offline).toBe(true);
});

test("the demo does not take the place of a capture that is in use", async () => {
  const { inspector } = await open({});
  await inspector.call("runCommand", { command: 'node -e "setInterval(() => {}, 1000)"', folder: "" });
  const { capture } = inspector;
  await expect(inspector.call("runDemo")).rejects.toThrow("Stop this one first");
  expect(inspector.capture).toBe(capture);
});

test("starts and stops that overlap take effect in the order asked", async () => {
  const { inspector } = await open({});
  const names = ["startCapture", "startCapture", "stopCapture", "startCapture", "stopCapture"];
  await Promise.all(names.map((name) => inspector.call(name)));
  expect(inspector.capture).toBeUndefined();
  expect(await inspector.call("listSessions")).toHaveLength(2);
});

test("a refused change leaves the settings as they were", async () => {
  const { inspector, state } = await open({ failureRate: 35 });
  const { settings } = await state();
  await expect(inspector.call("updateSettings", { failureRate: 80, presets: ["opneai"] })).rejects.toThrow(
    "opneai",
  );
  expect((await state()).settings).toEqual(settings);
});
