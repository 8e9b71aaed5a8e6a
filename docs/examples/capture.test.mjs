import { startCapture } from "retryscope";
import { expect, test } from "vitest";

test("the app waits out a 429", async ({ onTestFinished }) => {
  const capture = await startCapture({ presets: ["openai"], offline: true, failureRate: 0, retryAfter: 1 });
  onTestFinished(() => capture.stop());

  capture.throttleNext(1);
  const { exitCode } = await capture.run([
    "curl",
    "--fail",
    "--retry",
    "2",
    "https://api.openai.com/v1/models",
  ]);

  expect(exitCode).toBe(0);
  expect(capture.report().summary).toMatchObject({ requests: 2, throttled: 1, violations: 0 });
});
