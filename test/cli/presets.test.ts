import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../engine/presets/scratch";
import { runCli } from "../support/cli";

function inFolder(files = {}) {
  const at = scratch(files);
  const presets = (...args: string[]) =>
    runCli(["presets", ...args], { cwd: at(""), env: { RETRYSCOPE_HOME: at("") } });
  return { at, presets };
}

test("new makes a preset that list, show and check then know", async () => {
  const { presets } = inFolder();
  expect((await presets("new", "Acme API", "api.acme.test", "--limit", "5/10s")).stdout).toContain(
    "--preset acme-api",
  );
  const ids = JSON.parse((await presets("list", "--json")).stdout).map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining(["github", "twilio", "acme-api"]));
  expect((await presets("show", "acme-api")).stdout).toMatch(/requests +5 per 10 s/);
  expect(await presets("check")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("acme-api.jsonc: OK"),
  });
});

test("check names each mistake and exits with 2", async () => {
  const { presets } = inFolder({ "bad.jsonc": { urls: "x" } });
  const { exitCode, stdout, stderr } = await presets("check", "bad.jsonc", "slack");
  expect(exitCode).toBe(2);
  expect(stderr).toContain("bad.jsonc:2: urls: expected array");
  expect(stdout).toContain("slack: OK");
});

test("what show --json prints loads again as the same preset", async () => {
  const { at, presets } = inFolder();
  const { stdout } = await presets("show", "azure-openai", "--json");
  writeFileSync(at("copy.json"), stdout);
  expect(JSON.parse((await presets("show", "copy.json", "--json")).stdout)).toEqual(JSON.parse(stdout));
});

test("import writes the preset that the configuration loads as, and replaces no file", async () => {
  const plugins = [
    { name: "RateLimitingPlugin" },
    { name: "GraphRandomErrorPlugin" },
    { name: "DevToolsPlugin" },
  ];
  const { at, presets } = inFolder({
    "shop.devproxyrc.json": { plugins, urlsToWatch: ["https://api.acme.test/*"] },
    "mine.jsonc": "mine",
  });
  expect(await presets("import", "shop.devproxyrc.json")).toMatchObject({
    exitCode: 0,
    stderr: "warning: DevToolsPlugin is skipped",
  });
  const shown = async (reference: string) => JSON.parse((await presets("show", reference, "--json")).stdout);
  expect(await shown("shop")).toEqual(await shown("shop.devproxyrc.json"));
  expect((await presets("import", "shop.devproxyrc.json", "-o", "mine.jsonc")).exitCode).toBe(2);
  expect(readFileSync(at("mine.jsonc"), "utf8")).toBe("mine");
});
