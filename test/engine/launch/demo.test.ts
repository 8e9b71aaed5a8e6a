import { expect, test } from "vitest";
import { demoCommands } from "../../../electron/engine/launch/demo";
import { startTestCapture } from "../../support/capture";
import { has } from "../../support/requirements";
import { ELECTRON, runThrough } from "./support";

test.skipIf(!has(ELECTRON)).concurrent.for(["openai", "anthropic", "github", "microsoft-graph"])(
  "on %s only the hasty client earns findings, on Electron with no Node at hand",
  async (preset, { onTestFinished }) => {
    const settings = { presets: [preset], failureRate: 100, maxFaults: 1, retryAfter: 2 };
    const findings = await Promise.all(
      [0, 1].map(async (index) => {
        const capture = await startTestCapture(settings, {}, onTestFinished);
        const { command, env } = demoCommands(capture.presets[0])[index];
        const brief = JSON.stringify({ ...JSON.parse(env.RETRYSCOPE_DEMO), seconds: 1 });
        const run = await runThrough(capture, [ELECTRON, command[1]], {
          env: { ...env, RETRYSCOPE_DEMO: brief, PATH: "" },
        });
        expect(run).toEqual({ code: 0, output: expect.stringContaining("call 1: 200") });
        await capture.stop({ appEnded: true });
        expect(capture.session.state.summary().throttled).toBeGreaterThan(0);
        return capture.session.state.findings().map(({ rule }) => rule);
      }),
    );
    expect(findings).toEqual([[], expect.arrayContaining(["early-retry"])]);
  },
);
