import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { ProxyAgent, request as undiciRequest } from "undici";
import { onTestFinished } from "vitest";
import { DEFAULT_SETTINGS } from "../../electron/core/settings";
import { Capture } from "../../electron/engine/capture/capture";

process.env.RETRYSCOPE_HOME = mkdtempSync(path.join(tmpdir(), "retryscope-test-"));

/** A capture on a free port that stops with its test. Offline unless the settings say otherwise. */
export async function startTestCapture(settings = {}, options = {}, onFinished = onTestFinished) {
  const capture = await Capture.start({
    settings: { ...DEFAULT_SETTINGS, port: 0, offline: true, seed: 1, ...settings },
    ...options,
  });
  onFinished(() => capture.stop());
  return capture;
}

/** An HTTP client that goes through the capture and trusts its CA. */
export function clientOf(capture, agentOptions = {}) {
  const dispatcher = new ProxyAgent({
    uri: capture.proxy,
    requestTls: { ca: readFileSync(capture.caFile) },
    ...agentOptions,
  });
  return async (url, options = {}) => {
    const { statusCode, headers, body } = await undiciRequest(url, { dispatcher, ...options });
    return { status: statusCode, headers, text: await body.text() };
  };
}

export const rulesOf = (capture) => capture.session.state.findings().map(({ rule }) => rule);
