import { expect, test } from "vitest";
import { compilePreset } from "../../../electron/core/presets/compile";
import { SeenResponse } from "../../../electron/core/presets/message";
import { SeenRequest } from "../../../electron/core/presets/seen-request";
import { builtInPreset } from "../../../electron/engine/presets/built-in";

const NOW = 1_800_000_000_000;
const spent = { "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1800000090" };

/** Shapes that the real APIs send and our own faults do not. The last column is the wait in ms, or the kind. */
test.each([
  ["github", 403, spent, { message: "API rate limit exceeded for 192.0.2.1." }, 90_000],
  ["github", 403, { ...spent, "Retry-After": "5" }, { message: "a secondary rate limit" }, 5000],
  [
    "github",
    403,
    { ...spent, "X-RateLimit-Remaining": "9" },
    { message: "Must have admin rights" },
    "no throttle",
  ],
  ["github", 403, spent, { message: "Resource not accessible by personal access token" }, "permanent"],
  ["openai", 429, {}, { error: { message: "Limit 30000. Please try again in 1m18.642s. Visit" } }, 78_642],
  ["openai", 429, { "retry-after": "1", "retry-after-ms": "644" }, {}, 644],
  [
    "openai",
    429,
    {},
    { error: { type: "insufficient_quota", code: "project_spend_limit_exceeded" } },
    "permanent",
  ],
  ["anthropic", 429, { "anthropic-ratelimit-requests-reset": "2027-01-15T09:00:00Z" }, {}, "retryable"],
  ["anthropic", 400, {}, { error: { type: "invalid_request_error", message: "max_tokens" } }, "no throttle"],
  ["microsoft-graph", 429, { "Retry-After": "2.128" }, {}, 2128],
  ["gemini", 429, {}, { error: { details: [{ links: [] }, { retryDelay: "47.5s" }] } }, 47_500],
  ["discord", 429, { "Retry-After": "65" }, { retry_after: 64.57 }, 64_570],
  ["discord", 404, {}, { message: "Unknown Webhook", code: 10015 }, "permanent"],
  ["aws", 400, {}, { __type: "com.amazonaws.dynamodb.v20120810#ValidationException" }, "no throttle"],
  ["aws", 400, { "x-amz-retry-after": "1500" }, { __type: "RequestLimitExceeded" }, 1500],
  ["generic", 429, { RateLimit: '"burst";r=5;t=1, "daily";r=0;t=30' }, {}, 30_000],
  ["generic", 429, { RateLimit: "limit=100, remaining=0, reset=5" }, {}, 5000],
  ["generic", 429, { "RateLimit-Remaining": "3", "RateLimit-Reset": "50" }, {}, "retryable"],
])("%s reads a %i with %j and %j as %s", (id, status, headers, body, expected) => {
  const preset = compilePreset(builtInPreset(id));
  const request = new SeenRequest(preset, { ...preset.data.example, headers: [], body: undefined });
  const response = new SeenResponse(status, Object.entries(headers).flat(), () => JSON.stringify(body));
  const throttle = preset.reader.throttle(request, response, NOW);
  expect(
    throttle?.waitMs === undefined ? (throttle?.kind ?? "no throttle") : Math.round(throttle.waitMs),
  ).toBe(expected);
});

test("a client that sends at a bucket's own rate is not early for it, though the reset is rounded up", () => {
  const headers = Object.entries({ limit: "2", remaining: "0", reset: new Date(NOW + 11_000).toISOString() });
  const named = headers.flatMap(([name, value]) => [`anthropic-ratelimit-requests-${name}`, value]);
  const { reader } = compilePreset(builtInPreset("anthropic"));
  expect(reader.budgets(new SeenResponse(200, named, () => ""), NOW)).toMatchObject([{ blockedMs: 5000 }]);
});
