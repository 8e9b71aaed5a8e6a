import { describe, test } from "vitest";
import { python, runClient, sdk } from "./run-client";

const HELLO = "Hello from Retryscope.";

describe.concurrent("each SDK raises its own error from our bodies", () => {
  test.for([
    ["openai", "openai", "rate-limit", { error: "RateLimitError", code: "rate_limit_exceeded" }],
    [
      "openai",
      "openai",
      "credit-balance-exhausted",
      { error: "RateLimitError", code: "credit_balance_exhausted" },
    ],
    ["azure-openai", "azure-openai", "token-limit", { error: "RateLimitError", code: "429" }],
    ["anthropic", "anthropic", "rate-limit", { error: "RateLimitError", status: 429 }],
    ["openai", "openai", "overloaded", { error: "InternalServerError", code: "server_is_overloaded" }],
    ["anthropic", "anthropic", "overloaded", { status: 529, message: /overloaded_error/ }],
    ["anthropic", "anthropic", "own-spend-limit", { error: "BadRequestError", status: 400 }],
    ["octokit", "github", "permission", { error: "RequestError", status: 403, message: /not accessible/ }],
    [
      "octokit-graphql",
      "github",
      "graphql-secondary",
      { error: "GraphqlResponseError", message: /secondary/ },
    ],
    [
      "anthropic-stream",
      "anthropic",
      "stream-overloaded",
      { error: "APIError", message: /overloaded_error/ },
    ],
    [
      "octokit",
      "github",
      "rate-limit",
      { error: "RequestError", status: 403, message: /secondary rate limit/ },
    ],
    [
      "octokit-graphql",
      "github",
      "primary-limit",
      { error: "GraphqlResponseError", message: /rate limit exceeded/ },
    ],
    ["graph", "microsoft-graph", "rate-limit", { error: "GraphError", status: 429, code: "TooManyRequests" }],
    ["gemini", "gemini", "rate-limit", { error: "ApiError", status: 429, message: /RESOURCE_EXHAUSTED/ }],
    ["stripe", "stripe", "rate-limit", { error: "StripeRateLimitError", code: "rate_limit" }],
    ["slack", "slack", "rate-limit", { code: "slack_webapi_rate_limited_error" }],
    ["discord", "discord", "rate-limit", { error: /RateLimitError/ }],
    ["shopify", "shopify", "rate-limit", { result: { status: 429 } }],
    ["shopify-graphql", "shopify", "rate-limit", { result: "THROTTLED" }],
    ["s3", "aws", "rate-limit", { name: "SlowDown", status: 503 }],
    ["dynamodb", "aws", "rate-limit", { error: "ThrottlingException", status: 400 }],
    ["dynamodb", "aws", "throughput-exceeded", { error: "ProvisionedThroughputExceededException" }],
    ["twilio", "twilio", "rate-limit", { error: "RestException", code: 20429 }],
  ])("%s: %s %s", async ([call, preset, fault, expected], context) => {
    const run = await runClient(context, sdk(call, "no-retries"), { presets: [preset], faults: [fault] });
    const matchers = Object.entries(expected).map(([field, value]) => [
      field,
      value instanceof RegExp ? context.expect.stringMatching(value) : value,
    ]);
    context.expect(run.outcome).toMatchObject(Object.fromEntries(matchers));
    context.expect(run.kind).toBeDefined();
  });

  test("Python openai", async (context) => {
    const run = await runClient(context, python("openai", "no-retries"), { presets: ["openai"] });
    context.expect(run.outcome).toEqual({ error: "RateLimitError", status: 429 });
  });
});

// The answers that follow a throttle are checked in retry-timing.test.ts.
describe.concurrent("each SDK parses our offline answers", () => {
  test.for([
    ["openai-others", "openai", [HELLO, HELLO, HELLO, [0.5, -0.5, 0.5, -0.5], "gpt-4o"]],
    ["anthropic-stream", "anthropic", HELLO],
    ["graph-batch", "microsoft-graph", [200]],
    ["gemini", "gemini", HELLO],
    ["gemini-stream", "gemini", HELLO],
    ["shopify", "shopify", { status: 200, products: [] }],
    ["shopify-graphql", "shopify", "Example"],
  ])("%s", async ([call, preset, result], context) => {
    const run = await runClient(context, sdk(call), { presets: [preset], failureRate: 0 });
    context.expect(run).toMatchObject({ outcome: { result }, kind: undefined, rules: [] });
  });
});
