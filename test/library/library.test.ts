import { readFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { startCapture } from "retryscope";
import { expect, onTestFinished, test, vi } from "vitest";
import "../../docs/examples/capture.test.mjs";
import { scratchFolder } from "../support/cli";

vi.stubEnv("RETRYSCOPE_HOME", scratchFolder());

const read = (file) => readFileSync(path.join(import.meta.dirname, "../../docs", file), "utf8");

test("the manual shows the example that runs here", () => {
  expect(read("api.md")).toContain(read("examples/capture.test.mjs"));
});

test("a child process with the capture's variables is judged", async () => {
  const capture = await startCapture({ watch: ["api.test"], offline: true, failureRate: 0 });
  onTestFinished(() => capture.stop());
  await capture.update({ failureRate: 100, retryAfter: 60 });
  const script = 'for (let i = 0; i < 2; i++) await (await fetch("https://api.test/")).text()';
  await execa(process.execPath, ["--input-type=module", "-e", script], { env: capture.env });
  expect(await capture.stop()).toMatchObject({ verdict: "fail", summary: { violations: 1 } });
  const file = path.join(scratchFolder(), "report.md");
  await capture.writeReport(file);
  expect(readFileSync(file, "utf8")).toContain("early-retry");
});

test("a bad setting is refused by name", async () => {
  await expect(startCapture({ failureRate: 250 })).rejects.toThrow(/failureRate/);
});
