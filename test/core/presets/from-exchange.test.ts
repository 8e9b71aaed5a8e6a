import { expect, test } from "vitest";
import { presetFromExchange } from "../../../electron/core/presets/from-exchange";
import { presetFromInput } from "../../../electron/core/presets/parse";
import type { ExchangeDetail } from "../../../electron/core/session/types";

function presetOf(
  status: number,
  headers: Record<string, string>,
  text: string,
  url = "https://api.acme.test/v1/x",
) {
  const detail = {
    url,
    status,
    source: "upstream",
    responseHeaders: Object.entries(headers).flat(),
    responseBody: { text },
  };
  return presetFromInput("response", presetFromExchange(detail as ExchangeDetail));
}

test("the response becomes the fault, with waits that are always current", () => {
  const headers = {
    "X-RateLimit-Reset": "1800000000",
    "X-RateLimit-Limit": "60",
    "Retry-After": "7",
    Date: "x",
  };
  const preset = presetOf(429, headers, '{"error":"slow down"}');
  expect(preset).toMatchObject({ urls: ["https://api.acme.test/*"], retryAfter: 7 });
  expect(preset.faults["rate-limit"].body).toEqual({ error: "slow down" });
  expect(preset.faults["rate-limit"].headers).toEqual({
    "X-RateLimit-Reset": "{{wait.epoch}}",
    "X-RateLimit-Limit": "60",
    "Retry-After": "{{retryAfter}}",
  });
});

test("no secret is copied", () => {
  const headers = { "Set-Cookie": "sid=hunter-a", "X-Token": "hunter-b", "X-RateLimit-Key": "hunter-c" };
  const body = {
    message: "hunter-dddd, sk-hunter0123456789abc and hunter@acme.test are over",
    apiKey: "hunter-e",
  };
  const preset = presetOf(
    429,
    headers,
    JSON.stringify(body),
    "https://api.acme.test/hunter-f?key=hunter-dddd",
  );
  expect(JSON.stringify(preset)).not.toContain("hunter");
  expect(preset.faults["rate-limit"].body).toHaveProperty("message", expect.stringContaining("are over"));
});

test("a 403 is known by its words, so that other 403s are no throttles", () => {
  expect(presetOf(403, {}, "Rate limit exceeded").recognise).toEqual([
    { if: { status: [403], bodyContains: ["Rate limit exceeded"] }, as: "retryable" },
  ]);
});

test("a success is refused", () => {
  expect(() => presetOf(200, {}, "")).toThrow("throttled or refused");
});
