import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { presetJsonSchema } from "../../../electron/core/presets/json-schema";
import { parseJsonc } from "../../../electron/core/presets/jsonc";
import { builtInPresets } from "../../../electron/engine/presets/built-in";
import { clientOf, rulesOf, startTestCapture } from "../../support/capture";

const fitsSchema = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(presetJsonSchema()));

/** Faults that belong to another endpoint than their preset's example. */
const OWN_REQUESTS = {
  "github graphql-limit": { method: "POST", url: "https://api.github.com/graphql" },
  "github graphql-secondary": { method: "POST", url: "https://api.github.com/graphql" },
  "anthropic stream-overloaded": {
    method: "POST",
    url: "https://api.anthropic.com/v1/messages",
    body: { stream: true },
  },
  "microsoft-graph whole-batch": { method: "POST", url: "https://graph.microsoft.com/v1.0/$batch" },
  "aws throughput-exceeded": {
    method: "POST",
    url: "https://dynamodb.us-east-1.amazonaws.com/",
    headers: { "x-amz-target": "DynamoDB_20120810.GetItem" },
  },
};
const NEVER_RETRY = /permission|quota|credit|request-too-large|spend-limit|billing|do-not-retry|unauthorized/;
const NO_WAIT =
  /^(?:stripe|aws|twilio) |overloaded|slow-down|no-delay|junk-header|(?:generic|graph) no-header/;

async function start(preset, settings = {}) {
  const capture = await startTestCapture({
    presets: [preset.id],
    watch: ["api.example.test"],
    latencyMs: 0,
    ...settings,
  });
  const client = clientOf(capture);
  const send = ({ url, body, ...options } = preset.example) =>
    client(url, { ...options, body: JSON.stringify(body) });
  return { capture, send, throttle: (index = 0) => capture.session.state.attempts()[index]?.throttle };
}

describe.each(builtInPresets())("$id", (preset) => {
  test("names its sources, and editors accept its file", () => {
    expect(preset.sources).not.toHaveLength(0);
    expect(preset.offline.at(-1).when).toBeUndefined();
    const { value } = parseJsonc(preset.id, readFileSync(`presets/${preset.id}.jsonc`, "utf8"));
    expect(fitsSchema(value), JSON.stringify(fitsSchema.errors)).toBe(true);
  });

  const answering = Object.keys(preset.faults).filter((id) => !preset.faults[id].action);
  test.each(answering)("%s is read back as the throttle that it is", async (fault) => {
    const name = `${preset.id} ${fault}`;
    const { send, throttle } = await start(preset, { faults: [fault], failureRate: 100, retryAfter: 7 });
    const { text, headers } = await send(OWN_REQUESTS[name]);
    expect(text + JSON.stringify(headers)).not.toMatch(/\{\{|undefined|NaN/);
    expect(throttle().kind).toBe(NEVER_RETRY.test(fault) ? "permanent" : "retryable");
    if (NEVER_RETRY.test(fault) || NO_WAIT.test(name)) expect(throttle().waitMs).toBeUndefined();
    else if (fault === "secondary-no-header") expect(throttle().waitMs).toBe(60_000);
    // A reset in epoch seconds is rounded up.
    else expect(Math.abs(throttle().waitMs - 7495)).toBeLessThanOrEqual(505);
  });

  test("--limit lets that many requests through, then throttles", async () => {
    const { send, throttle, capture } = await start(preset, {
      failureRate: 0,
      limit: { size: 2, seconds: 3600 },
    });
    for (let i = 0; i < 2; i++) expect((await send()).status).toBeLessThan(300);
    expect(throttle()).toBeUndefined();
    await send();
    expect(throttle().kind).toBe("retryable");
    expect(rulesOf(capture)).not.toContain("early-retry");
  });
});

const preset = (id: string) => builtInPresets().find((candidate) => candidate.id === id);
const unthrottled = { failureRate: 0 };
const post = (url: string, body = {}) => ({ method: "POST", url, body });

test("GitHub counts each resource and caller by itself", async () => {
  const { send } = await start(preset("github"), unthrottled);
  const count = async (path: string, options = {}) => {
    const headers = { authorization: "token a" };
    const { headers: got } = await send({ url: `https://api.github.com${path}`, headers, ...options });
    return [got["x-ratelimit-resource"], got["x-ratelimit-remaining"]].join(" ");
  };
  expect([
    await count("/user"),
    await count("/search/issues?q=a"),
    await count("/search/code?q=a"),
    await count("/graphql", { method: "POST" }),
    await count("/rate_limit"),
    await count("/orgs/graphql"),
    await count("/user", { headers: {} }),
  ]).toEqual([
    "core 4999",
    "search 29",
    "code_search 9",
    "graphql 4999",
    "core 4999",
    "core 4998",
    "core 59",
  ]);
});

test("OpenAI charges max_tokens to each model's own limit", async () => {
  const { send, capture } = await start(preset("openai"), unthrottled);
  const ask = async (model: string, max_tokens: number) =>
    (await send(post("https://api.openai.com/v1/chat/completions", { model, max_tokens }))).text;
  await ask("a", 29_000);
  expect(await ask("b", 29_000)).toContain("Hello");
  expect(await ask("a", 29_000)).toMatch(/tokens per min \(TPM\): Limit 30000, Used \d+, Requested 29000/);
  expect(await ask("c", 40_000)).toContain("Request too large for c");
  expect(capture.session.state.attempts().map(({ throttle }) => throttle.kind)).toEqual([
    "retryable",
    "permanent",
  ]);
});

test("Graph limits SharePoint apart from Outlook, and sends RateLimit headers only when asked to", async () => {
  const { send, capture } = await start(preset("microsoft-graph"), {
    ...unthrottled,
    limit: { size: 1, seconds: 3600 },
  });
  const get = (path: string) => send({ url: `https://graph.microsoft.us/v1.0${path}` });
  expect((await get("/me/drive/root")).headers).not.toHaveProperty("ratelimit-limit");
  expect((await get("/me/messages")).status).toBe(200);
  await capture.update({ options: ["ratelimit-headers"] });
  const refused = await get("/sites/root");
  expect(refused).toMatchObject({ status: 429, headers: { "ratelimit-remaining": "0" } });
  expect(refused.text).toContain("activityLimitReached");
});

test.each([
  ["/me/messages", 429],
  ["/me/drive/root:/contacts.xlsx", 200],
])("Graph answers the fifth parallel request for %s with %i", async (path, status) => {
  const { send } = await start(preset("microsoft-graph"), { ...unthrottled, latencyMs: 1500 });
  const url = `https://graph.microsoft.com/v1.0${path}`;
  const answers = await Promise.all(Array.from({ length: 5 }, (_, n) => send({ url: `${url}?n=${n}` })));
  expect(answers.map((answer) => answer.status).sort((a, b) => a - b)).toEqual([200, 200, 200, 200, status]);
});

test("Graph lengthens the wait for an early retry", async () => {
  const settings = { failureRate: 100, maxFaults: 1, retryAfter: 600 };
  const { send, capture } = await start(preset("microsoft-graph"), settings);
  await send();
  await send();
  const [first, second] = capture.session.state.attempts().map(({ throttle }) => throttle.deadline);
  expect(second - first).toBeGreaterThan(990);
});

test("Shopify's GraphQL throttle gives the cost figures that its wait follows from", async () => {
  const { send, throttle } = await start(preset("shopify"), { failureRate: 100, retryAfter: 3 });
  const { status, headers, text } = await send(
    post("https://a.myshopify.com/admin/api/2026-07/graphql.json"),
  );
  expect([status, headers["retry-after"], throttle().waitMs]).toEqual([200, undefined, 3000]);
  expect(JSON.parse(text).extensions.cost).toMatchObject({
    requestedQueryCost: 300,
    throttleStatus: { currentlyAvailable: 0 },
  });
});

test("Discord's global limit has no bucket headers, and a shared one leaves room in the bucket", async () => {
  const headersOf = async (fault: string) =>
    (await (await start(preset("discord"), { failureRate: 100, faults: [fault] })).send()).headers;
  expect(await headersOf("global")).not.toHaveProperty("x-ratelimit-bucket");
  expect(await headersOf("shared")).toHaveProperty("x-ratelimit-remaining", "5");
});

test.each([
  ["slack", "https://hooks.slack.com/services/T1/B1/hook-secret"],
  ["discord", "https://discord.com/api/webhooks/1/hook-secret"],
  ["discord", "https://discord.com/api/v10/webhooks/1/hook-secret"],
])("%s keeps a webhook's token out of the session", async (id, url) => {
  const { send, capture } = await start(preset(id), { failureRate: 100 });
  expect((await send(post(url))).status).toBe(429);
  await capture.stop();
  expect(readFileSync(capture.session.file, "utf8")).not.toContain("hook-secret");
});

test("several presets are active at once, each in its own format", async () => {
  const { send } = await start(preset("github"), { presets: ["github", "aws", "slack"], failureRate: 100 });
  const answers = await Promise.all(["github", "aws", "slack"].map((id) => send(preset(id).example)));
  expect(answers.map(({ status }) => status)).toEqual([403, 503, 429]);
});
