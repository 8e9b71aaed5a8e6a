// Usage: node sdks.mjs CALL [no-retries]. Calls an API's real URL through its official SDK, and prints how it ended.
import { report } from "./report.mjs";

const retries = process.argv[3] !== "no-retries";
const unlessRetrying = (options) => (retries ? {} : options);
const key = "not-a-real-key";
const messages = [{ role: "user", content: "Hello" }];

async function openai() {
  const { OpenAI } = await import("openai");
  return new OpenAI({ apiKey: key, ...unlessRetrying({ maxRetries: 0 }) });
}

async function anthropic() {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  return new Anthropic({ apiKey: key, ...unlessRetrying({ maxRetries: 0 }) });
}

async function octokit() {
  const { Octokit } = await import("octokit");
  const off = { enabled: false };
  return new Octokit({ auth: key, ...unlessRetrying({ retry: off, throttle: off }) });
}

async function graph(path) {
  const { Client, RetryHandlerOptions } = await import("@microsoft/microsoft-graph-client");
  const request = Client.init({ authProvider: (done) => done(null, key) }).api(path);
  return retries ? request : request.middlewareOptions([new RetryHandlerOptions(3, 0)]);
}

async function gemini() {
  const { GoogleGenAI } = await import("@google/genai");
  const httpOptions = retries ? { retryOptions: { attempts: 3 } } : undefined;
  return new GoogleGenAI({ apiKey: key, httpOptions }).models;
}

async function shopify(factory) {
  const options = { storeDomain: "example.myshopify.com", apiVersion: "2026-07", accessToken: key };
  return (await import("@shopify/admin-api-client"))[factory](options);
}

const aws = {
  region: "us-east-1",
  credentials: { accessKeyId: "EXAMPLE", secretAccessKey: key },
  ...unlessRetrying({ maxAttempts: 1 }),
};
const claude = { model: "claude-example", max_tokens: 16, messages };
const prompt = { model: "gemini-2.5-flash", contents: "Hello" };

await report({
  async openai() {
    return (await (await openai()).chat.completions.create({ model: "gpt-4o", messages })).choices[0].message
      .content;
  },
  async "openai-others"() {
    const client = await openai();
    const request = { model: "gpt-4o", input: "Hello" };
    return [
      await client.chat.completions.stream({ model: "gpt-4o", messages }).finalContent(),
      (await client.responses.create(request)).output_text,
      (await client.responses.stream(request).finalResponse()).output[0].content[0].text,
      (await client.embeddings.create(request)).data[0].embedding,
      (await client.models.list()).data[0].id,
    ];
  },
  async "azure-openai"() {
    const { AzureOpenAI } = await import("openai");
    const options = { endpoint: "https://example.openai.azure.com", apiVersion: "2024-10-21", apiKey: key };
    const client = new AzureOpenAI({ ...options, ...unlessRetrying({ maxRetries: 0 }) });
    return (await client.chat.completions.create({ model: "gpt-4o", messages })).choices[0].message.content;
  },
  anthropic: async () => (await (await anthropic()).messages.create(claude)).content[0].text,
  "anthropic-stream": async () => (await anthropic()).messages.stream(claude).finalText(),
  octokit: async () => (await (await octokit()).rest.repos.get({ owner: "o", repo: "r" })).data.full_name,
  "octokit-graphql": async () => (await (await octokit()).graphql("{ viewer { login } }")).viewer.login,
  graph: async () => (await (await graph("/me")).get()).displayName,
  async "graph-batch"() {
    const { responses } = await (
      await graph("/$batch")
    ).post({ requests: [{ id: "1", method: "GET", url: "/me" }] });
    return responses.map(({ status }) => status);
  },
  gemini: async () => (await (await gemini()).generateContent(prompt)).text,
  async "gemini-stream"() {
    let text = "";
    for await (const chunk of await (await gemini()).generateContentStream(prompt)) text += chunk.text;
    return text;
  },
  async stripe() {
    const { default: Stripe } = await import("stripe");
    return (await new Stripe(key).customers.create({ name: "Example" })).object;
  },
  async slack() {
    const { WebClient } = await import("@slack/web-api");
    const client = new WebClient(key, { rejectRateLimitedCalls: !retries, logLevel: "error" });
    return (await client.chat.postMessage({ channel: "C1", text: "Hello" })).channel;
  },
  async discord() {
    const { REST } = await import("@discordjs/rest");
    const rest = new REST(unlessRetrying({ rejectOnRateLimit: () => true })).setToken(key);
    return (await rest.post("/channels/1/messages", { body: { content: "Hello" } })).content;
  },
  async shopify() {
    const response = await (
      await shopify("createAdminRestApiClient")
    ).get("products", { retries: retries ? 2 : 0 });
    return { status: response.status, ...(await response.json()) };
  },
  async "shopify-graphql"() {
    const { data, errors } = await (await shopify("createAdminApiClient")).request("{ shop { name } }");
    return data?.shop.name ?? errors.graphQLErrors[0].extensions.code;
  },
  async s3() {
    const { S3 } = await import("@aws-sdk/client-s3");
    return (await new S3(aws).getObject({ Bucket: "example", Key: "hello.txt" })).Body.transformToString();
  },
  async dynamodb() {
    const { DynamoDB } = await import("@aws-sdk/client-dynamodb");
    return (await new DynamoDB(aws).getItem({ TableName: "example", Key: { id: { S: "1" } } })).Item;
  },
  async twilio() {
    const { default: twilio } = await import("twilio");
    const client = twilio(`AC${"0".repeat(32)}`, key, { autoRetry: retries });
    return (await client.messages.create({ from: "+15005550006", to: "+15005550001", body: "Hello" })).status;
  },
});
