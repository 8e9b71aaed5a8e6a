import { describe, test } from "vitest";
import { GENERIC, library, python, runClient, sdk } from "./run-client";

const HELLO = "Hello from Retryscope.";
const on = (preset: string, fault = "rate-limit") => ({ presets: [preset], faults: [fault] });

describe.concurrent("a client that waits as asked is accused of nothing", () => {
  test.for([
    ["openai", sdk("openai"), on("openai"), { result: HELLO }],
    ["openai on Azure", sdk("azure-openai"), on("azure-openai"), { result: HELLO }],
    ["Python openai", python("openai"), on("openai"), { result: HELLO }],
    ["Anthropic", sdk("anthropic"), on("anthropic"), { result: HELLO }],
    ["octokit, secondary limit", sdk("octokit"), on("github"), { result: "o/r" }],
    ["octokit, primary limit", sdk("octokit"), on("github", "primary-limit"), { result: "o/r" }],
    ["octokit, GraphQL", sdk("octokit-graphql"), on("github", "primary-limit"), { result: "octocat" }],
    ["Graph", sdk("graph"), on("microsoft-graph"), { result: "Example User" }],
    ["Slack", sdk("slack"), on("slack"), { result: "C1" }],
    ["discord.js", sdk("discord"), on("discord"), { result: "Hello" }],
    ["discord.js, global limit", sdk("discord"), on("discord", "global"), { result: "Hello" }],
  ])("%s", async ([, command, settings, outcome], context) => {
    const { expect } = context;
    const run = await runClient(context, command, settings);
    expect(run.outcome).toEqual(outcome);
    expect(run.statuses).toHaveLength(2);
    expect(run.askedMs).toBeGreaterThan(0);
    expect(run.rules).toEqual([]);
  });
});

describe.concurrent("a client that comes back early is caught, by as much as it was early", () => {
  const long = { retryAfter: 90 };
  test.for([
    ["undici cuts a wait to 30 s", library("undici"), { ...GENERIC, ...long }],
    [
      "octokit ignores Retry-After on a secondary 429",
      sdk("octokit"),
      { ...on("github", "secondary-429"), ...long },
    ],
    ["Python openai drops a wait above 60 s", python("openai"), { ...on("openai"), ...long }],
    ["Gemini's SDK ignores the wait in the body", sdk("gemini"), { ...on("gemini"), ...long }],
    ["Shopify's client reads seconds as milliseconds", sdk("shopify"), { ...on("shopify"), ...long }],
    [
      "Slack ignores Retry-After on a 503",
      sdk("slack"),
      { ...on("generic", "unavailable"), watch: ["slack.com"], ...long },
    ],
  ])("%s", { timeout: 120_000 }, async ([, command, settings], context) => {
    const { expect } = context;
    const run = await runClient(context, command, settings, 2);
    expect(run.findings[0], JSON.stringify(run)).toMatchObject({ rule: "early-retry", askedMs: 90_000 });
    expect(run.findings[0].earlyByMs).toBeCloseTo(90_000 - run.gapMs, -1);
  });

  // It rounds to the nearest second, so about every other run is early.
  test("Graph's client is blamed only when it rounds a date down", { timeout: 120_000 }, async (context) => {
    const settings = { ...on("microsoft-graph"), retryAfterFormat: "date" };
    for (let early = false; !early;) {
      const run = await runClient(context, sdk("graph"), settings, 2);
      early = run.gapMs < run.askedMs - 25;
      context.expect(run.statuses).toHaveLength(2);
      context.expect(run.rules.includes("early-retry")).toBe(early);
    }
  });
});

describe.concurrent("where no wait is stated, an SDK that backs off passes", () => {
  test.for([
    ["Anthropic", sdk("anthropic"), on("anthropic", "overloaded"), [529, 200], HELLO],
    ["openai", sdk("openai"), on("openai", "overloaded"), [503, 200], HELLO],
    ["Stripe", sdk("stripe"), on("stripe", "lock-timeout"), [429, 200], "customer"],
    ["S3", sdk("s3"), on("aws"), [503, 200], HELLO],
    ["DynamoDB", sdk("dynamodb"), on("aws"), [400, 200], { id: { S: "1" } }],
    ["Twilio", sdk("twilio"), on("twilio"), [429, 201], "queued"],
  ])("%s", async ([, command, settings, statuses, result], context) => {
    const run = await runClient(context, command, settings);
    context
      .expect(run)
      .toMatchObject({ outcome: { result }, statuses, kind: "retryable", askedMs: undefined, rules: [] });
  });
});

describe.concurrent("other faults of real clients", () => {
  test.for([
    [
      "axios-retry resends a stream without its body",
      library("axios-retry-stream"),
      GENERIC,
      "altered-retry",
    ],
    [
      "axios-retry has no delay of its own",
      library("axios-retry-10"),
      { ...GENERIC, faults: ["no-header"], maxFaults: 10 },
      "retry-storm",
    ],
    ["openai retries a spent quota", sdk("openai"), on("openai", "insufficient-quota"), "futile-retry"],
    ["Anthropic retries a spend limit", sdk("anthropic"), on("anthropic", "spend-limit"), "futile-retry"],
    [
      "openai retries when the credit is spent",
      sdk("openai"),
      on("openai", "credit-balance-exhausted"),
      "futile-retry",
    ],
    ["Gemini's SDK retries a daily quota", sdk("gemini"), on("gemini", "daily-quota"), "futile-retry"],
    [
      "Graph's client drops a throttled batch item",
      sdk("graph-batch"),
      on("microsoft-graph"),
      "dropped-batch-item",
    ],
    ["Stripe does not retry a 429", sdk("stripe"), on("stripe"), "gave-up"],
    [
      "octokit misses GraphQL's newer wording",
      sdk("octokit-graphql"),
      on("github", "graphql-limit"),
      "gave-up",
    ],
  ])("%s", async ([, command, settings, rule], context) => {
    const run = await runClient(context, command, settings);
    context.expect(run.rules, JSON.stringify(run)).toEqual([rule]);
  });
});
