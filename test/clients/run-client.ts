import path from "node:path";
import { launch } from "../../electron/engine/launch/process";
import { rulesOf, startTestCapture } from "../support/capture";
import { has } from "../support/requirements";

const program = (name: string) => path.join(import.meta.dirname, "programs", name);

export const sdk = (...args: string[]) => [process.execPath, program("sdks.mjs"), ...args];
export const library = (name: string) => [process.execPath, program("libraries.mjs"), name];
export const python = (...args: string[]) => ["python3", program("clients.py"), ...args];

const INSTALLED = {
  [process.execPath]: true,
  curl: has("curl"),
  wget: has("wget"),
  python3: has("python3", ["-c", "import openai, requests"]),
};

export const GENERIC = { presets: ["generic"], watch: ["https://api.example.test/*"] };

/**
 * Runs a real client through an offline capture that throttles its first request. With `tries`, the client is
 * stopped once it has had that many answers, so that a long wait need not be sat out.
 */
export async function runClient({ onTestFinished, skip }, command: string[], settings, tries = Infinity) {
  skip(!INSTALLED[command[0]]);
  let hadEnough;
  const enough = new Promise((resolve) => (hadEnough = resolve));
  const onTraffic = () => {
    const { state } = capture.session;
    if (state.rowCount >= tries && state.row(tries - 1).status !== undefined) hadEnough();
  };
  const capture = await startTestCapture(
    { failureRate: 100, maxFaults: 1, retryAfter: 1, ...settings },
    { onTraffic },
    onTestFinished,
  );
  let output = "";
  const client = await launch(capture.target, { command, onOutput: (text) => (output += text) });
  onTestFinished(() => client.stop());
  await Promise.race([client.exited, enough]);
  await client.stop();
  await capture.stop({ appEnded: true });

  const { state } = capture.session;
  const rows = Array.from({ length: state.rowCount }, (_, id) => state.row(id));
  const lastLine = output.split("\n").findLast((line) => line.startsWith("{"));
  return {
    /** What the client itself reported. */
    outcome: lastLine ? JSON.parse(lastLine) : output,
    statuses: rows.map(({ status }) => status),
    /** From the first answer to the second request, without the judge. */
    gapMs: rows[1]?.at - rows[0]?.respondedAt,
    askedMs: state.attempts()[0]?.throttle?.waitMs,
    kind: state.attempts()[0]?.throttle?.kind,
    // A busy machine can make any client oversleep.
    rules: [...new Set(rulesOf(capture))].filter((rule) => rule !== "overslept"),
    findings: state.findings(),
  };
}
