import { availableParallelism } from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../../../electron/engine/launch/process";
import { startTestCapture } from "../../support/capture";

const CLIENT = path.join(import.meta.dirname, "burst-client.js");

async function burst(manner, settings, ...rest) {
  const capture = await startTestCapture({
    watch: ["api.test"],
    failureRate: 100,
    maxFaults: 100,
    retryAfter: 1,
    ...settings,
  });
  const command = [process.execPath, CLIENT, "https://api.test/same", manner, ...rest];
  expect(await (await launch(capture.target, { command, onOutput: console.log })).exited).toBe(0);
  await capture.stop({ appEnded: true });
  return capture.session.state.summary();
}

function keepEveryCoreBusy() {
  const spinners = Array.from(
    { length: availableParallelism() },
    () => new Worker("for (;;);", { eval: true }),
  );
  onTestFinished(() => Promise.all(spinners.map((spinner) => spinner.terminate())));
}

test.each(["idle", "busy"])(
  "100 identical patient calls give no violation in 20 runs, CPU %s",
  { timeout: 400_000 },
  async (cpu) => {
    if (cpu === "busy") keepEveryCoreBusy();
    const summaries = [];
    for (let seed = 0; seed < 20; seed += 2) {
      summaries.push(
        ...(await Promise.all([
          burst("patient", { seed }),
          burst("patient", { seed, failureRate: 50, maxFaults: null }),
        ])),
      );
    }
    expect(summaries.map(({ violations }) => violations)).toEqual(Array(20).fill(0));
    expect(Math.min(...summaries.map(({ throttled }) => throttled))).toBeGreaterThan(30);
  },
);

test("patient calls that queue for 10 connections give no violation", async () => {
  expect(await burst("patient", { retryAfter: 3 }, "10")).toMatchObject({ violations: 0 });
});

test.each(["idle", "busy"])("100 identical hasty calls are all caught, CPU %s", async (cpu) => {
  if (cpu === "busy") keepEveryCoreBusy();
  expect(await burst("hasty", { retryAfter: 10 })).toMatchObject({ requests: 200, violations: 100 });
});
