import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadPreset } from "../../../electron/engine/presets/load";
import { clientOf, rulesOf, startTestCapture } from "../../support/capture";
import { scratch } from "./scratch";

const API = "https://api.acme.test";
const RC = "shop/.devproxy/devproxyrc.json";

/** A configuration with these plugins, each by name with its options. */
function config(plugins: Record<string, object>, rest = {}) {
  return {
    plugins: Object.keys(plugins).map((name) => ({ name, configSection: `for${name}` })),
    urlsToWatch: [`${API}/*`],
    ...Object.fromEntries(Object.entries(plugins).map(([name, options]) => [`for${name}`, options])),
    ...rest,
  };
}

function write(main: unknown, others = {}) {
  const beside = Object.entries(others).map(([name, content]) => [`shop/.devproxy/${name}`, content]);
  return scratch({ [RC]: main, ...Object.fromEntries(beside) });
}

async function start(main: unknown, others = {}) {
  const capture = await startTestCapture({ presets: [write(main, others)(RC)], latencyMs: 0 });
  const client = clientOf(capture);
  return {
    capture,
    send: (path = "/", options = {}) => client(path.startsWith("/") ? API + path : path, options),
  };
}

const always = { GenericRandomErrorPlugin: { rate: 100, retryAfterInSeconds: 600 } };
const errors = (...responses: object[]) => ({
  "errors.json": { errors: [{ request: { url: `${API}/*` }, responses }] },
});
const retryAfter = (value: string) => [{ name: "retry-AFTER", value }];

describe("GenericRandomErrorPlugin", () => {
  test.each([
    [429, "@dynamic", "600"],
    [429, "@dynamic=900", "900"],
    [429, "@dynamic=soon", "600"],
    [503, "@dynamic", "600"],
    [429, "700", "700"],
  ])("a %i with %s asks for %s s, and an early retry is caught", async (statusCode, value, sent) => {
    const { send, capture } = await start(config(always), errors({ statusCode, headers: retryAfter(value) }));
    expect(await send()).toMatchObject({ status: statusCode, headers: { "retry-after": sent } });
    await send();
    expect(rulesOf(capture)).toEqual(["early-retry"]);
  });

  test("the first entry that matches URL, method and body answers; with none, the request passes", async () => {
    const entry = (request: object, statusCode: number) => ({ request, responses: [{ statusCode }] });
    const entries = [
      entry({ url: `${API}/pay*`, method: "POST", bodyFragment: "Declined" }, 402),
      entry({ url: `${API}/pay*`, method: "POST" }, 500),
      entry({ url: `${API}/pay*`, method: "GET", bodyFragment: "ignored" }, 404),
    ];
    const { send } = await start(config(always), { "errors.json": { errors: entries } });
    const post = (body: string) => send("/pay", { method: "POST", body });
    const answers = [await post("DECLINED"), await post("fine"), await send("/pay"), await send("/other")];
    expect(answers.map(({ status }) => status)).toEqual([402, 500, 404, 200]);
  });

  test("stale framing headers are dropped, and a body is sent as written", async () => {
    const body = { message: "café {{url}} {{other}}", "{{host}}": null };
    const stale = {
      ":status": "200",
      "Content-Length": "3",
      "Content-Encoding": "gzip",
      Date: "Fri, 20 Jun 2025 09:18:29 GMT",
    };
    const headers = Object.entries(stale).map(([name, value]) => ({ name, value }));
    const answer = await (await start(config(always), errors({ headers, body }))).send();
    expect([answer.status, JSON.parse(answer.text)]).toEqual([400, body]);
    expect(answer.headers.date).not.toBe(stale.Date);
  });

  test("@file sends that file, or its own text when there is none", async () => {
    const found = await start(config(always), {
      ...errors({ body: "@pages\\busy.html" }),
      "pages/busy.html": "<p>Busy",
    });
    expect((await found.send()).text).toBe("<p>Busy");
    const missing = await start(config(always), errors({ body: "@nobody" }));
    expect((await missing.send()).text).toBe('"@nobody"');
  });

  test.each(["../private.txt", "link.txt"])(
    "@%s, outside the configuration's folder, is refused",
    async (name) => {
      const at = write(config(always), { ...errors({ body: `@${name}` }), "../private.txt": "private" });
      symlinkSync(at("shop/private.txt"), at("shop/.devproxy/link.txt"));
      await expect(loadPreset(at(RC))).rejects.toThrow("expected a file inside");
    },
  );

  test("older shapes: a top-level rate, and bare responses", async () => {
    const main = config({ GenericRandomErrorPlugin: {} }, { rate: 100 });
    const { send, capture } = await start(main, { "errors.json": { responses: [{ statusCode: 418 }] } });
    expect([capture.presets[0].failureRate, (await send()).status]).toEqual([100, 418]);
  });
});

test.each([
  [{ RetryAfterPlugin: {} }, 429],
  [{}, 200],
])("with %o, another request during the wait gets %i", async (plugin, status) => {
  const { send, capture } = await start(
    config({ ...plugin, ...always }),
    errors({ statusCode: 429, headers: retryAfter("@dynamic") }),
  );
  await send("/a");
  await capture.update({ failureRate: 0 });
  expect((await send("/b")).status).toBe(status);
  expect(rulesOf(capture)).toEqual(["ignored-cooldown"]);
});

describe("RateLimitingPlugin", () => {
  const options = { rateLimit: 10, resetTimeWindowSeconds: 3600 };

  test("a request costs 2, headers start at 80%, and a refusal has only the wait", async () => {
    const { send } = await start(config({ RateLimitingPlugin: options }));
    const answers = [];
    for (let i = 0; i < 6; i++) answers.push(await send(`/${i}`));
    expect(answers.map(({ status, headers }) => [status, headers["ratelimit-remaining"]])).toEqual([
      ...[undefined, undefined, undefined, "2", "0"].map((remaining) => [200, remaining]),
      [429, undefined],
    ]);
    expect(Number(answers[5].headers["retry-after"])).toBeGreaterThan(3000);
  });

  test.each([
    [{ RateLimitingPlugin: options, ...always }, 429],
    [{ ...always, RateLimitingPlugin: options }, 500],
  ])("it counts the requests that a later plugin fails, not an earlier one (%#)", async (plugins, sixth) => {
    const { send } = await start(config(plugins), errors({ statusCode: 500 }));
    for (let i = 0; i < 5; i++) await send();
    expect((await send()).status).toBe(sixth);
  });

  test("a custom refusal keeps its fixed wait", async () => {
    const custom = { ...options, costPerRequest: 10, whenLimitExceeded: "Custom" };
    const { send } = await start(config({ RateLimitingPlugin: custom }), {
      "rate-limit-response.json": { statusCode: 429, headers: retryAfter("1") },
    });
    await send();
    expect(await send()).toMatchObject({ status: 429, headers: { "retry-after": "1" } });
  });

  test("a custom refusal with its own status and header is judged", async () => {
    const custom = {
      ...options,
      costPerRequest: 10,
      whenLimitExceeded: "custom",
      headerRetryAfter: "X-Wait",
    };
    const refusal = {
      statusCode: 403,
      headers: [{ name: "x-wait", value: "@dynamic" }],
      body: { error: "Over the limit" },
    };
    const { send, capture } = await start(config({ RateLimitingPlugin: custom }), {
      "rate-limit-response.json": refusal,
    });
    await send();
    expect(await send()).toMatchObject({ status: 403, text: '{"error":"Over the limit"}' });
    await send();
    expect(rulesOf(capture)).toContain("early-retry");
  });
});

test("LanguageModelRateLimitingPlugin refuses completions once their usage has spent a budget", async () => {
  const { send } = await start(
    config({ LanguageModelRateLimitingPlugin: { completionTokenLimit: 8, resetTimeWindowSeconds: 3600 } }),
  );
  const ask = () => send("/chat/completions", { method: "POST", body: "{}" });
  const answers = [await ask(), await ask(), await ask(), await send("/models")];
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
  expect(JSON.parse(answers[2].text).error.code).toBe("insufficient_quota");
});

test("GraphRandomErrorPlugin fails the items of a batch, and their dependants with 424", async () => {
  const { send } = await start(config({ GraphRandomErrorPlugin: { rate: 100, allowedErrors: [429] } }));
  const requests = [
    { id: "1", method: "GET", url: "/me" },
    { id: "2", method: "GET", url: "/users", dependsOn: ["1"] },
  ];
  const { status, text } = await send("/v1.0/$batch", { method: "POST", body: JSON.stringify({ requests }) });
  expect(status).toBe(200);
  expect(JSON.parse(text).responses).toMatchObject([
    { status: 429, headers: { "Retry-After": "5" }, body: { error: { code: "Too Many Requests" } } },
    { status: 424 },
  ]);
});

test("a plugin's own URLs replace the global ones, exclusions too", async () => {
  const urlsToWatch = ["!https://other.test/health", "https://other.test/*"];
  const main = config(always, {
    plugins: [
      { name: "GenericRandomErrorPlugin", configSection: "forGenericRandomErrorPlugin", urlsToWatch },
    ],
  });
  const { send } = await start(main, {
    "errors.json": { errors: [{ request: { url: "*" }, responses: [{ statusCode: 500 }] }] },
  });
  const answers = [
    await send("https://other.test/a"),
    await send("https://other.test/health"),
    await send("/a"),
  ];
  expect(answers.map(({ status }) => status)).toEqual([500, 200, 200]);
});

test("other plugins are named as skipped, disabled ones are not, and keys may be in any case", async () => {
  const main = {
    Plugins: [
      { Name: "latencyplugin", ConfigSection: "Slow" },
      { name: "DevToolsPlugin" },
      { name: "AuthPlugin", enabled: false },
    ],
    URLSTOWATCH: [`${API}/*`],
    slow: { MinMs: "200" },
  };
  expect(await loadPreset(write(main)(RC))).toMatchObject({
    preset: { id: "shop", urls: [`${API}/*`], failureRate: 0, delays: [{ minMs: 200, maxMs: 5000 }] },
    warnings: ["DevToolsPlugin is skipped"],
  });
});

test("a section that is named but missing is pointed out", async () => {
  const main = config({}, { plugins: [{ name: "LatencyPlugin", configSection: "slwo" }], slow: {} });
  expect((await loadPreset(write(main)(RC))).warnings).toEqual([
    'there is no section "slwo", so LatencyPlugin has its defaults',
  ]);
});

test("offline, an API that has a built-in preset answers as that preset does", async () => {
  const { send } = await start(config({}, { urlsToWatch: ["https://api.openai.com/*", `${API}/*`] }));
  expect((await send("https://api.openai.com/v1/models")).text).toContain("gpt-4o");
  expect((await send("/v1/models")).text).toBe("{}");
});

test("a project's folder stands for its configuration, and an errors file does not", async () => {
  const at = write(config(always), errors({ statusCode: 500 }));
  expect((await loadPreset(at("shop"))).reference).toBe(at(RC));
  await expect(loadPreset(at("shop/.devproxy/errors.json"))).rejects.toThrow("give the configuration");
});

test("plugins with different rates keep them", async () => {
  const main = config({ GenericRandomErrorPlugin: { rate: 20 }, GraphRandomErrorPlugin: { rate: 80 } });
  const { preset } = await loadPreset(write(main, errors({ statusCode: 418 }))(RC));
  expect(preset).toMatchObject({
    failureRate: 80,
    faults: { "error-418": { chance: 0.25 }, "error-500": { chance: 1 } },
  });
});

test.each([
  [{ rate: 250 }, "devproxyrc.json:12: forGenericRandomErrorPlugin.rate: expected 0 to 100"],
  [
    { errorsFile: "gone.json" },
    "devproxyrc.json:12: forGenericRandomErrorPlugin.errorsFile: no such file: gone.json",
  ],
])("the mistake in %o is named", async (options, message) => {
  await expect(loadPreset(write(config({ GenericRandomErrorPlugin: options }))(RC))).rejects.toThrow(message);
});
