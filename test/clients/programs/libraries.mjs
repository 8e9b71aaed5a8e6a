// Usage: node libraries.mjs CLIENT. Makes one call with the library's own retries, and prints how it ended.
import { Readable } from "node:stream";
import { report } from "./report.mjs";

const url = "https://api.example.test/items";

async function retryingAxios(options) {
  const [{ default: axios }, { default: axiosRetry }] = await Promise.all([
    import("axios"),
    import("axios-retry"),
  ]);
  axiosRetry(axios, options);
  return axios;
}

await report({
  async undici() {
    const { Agent, RetryAgent, request } = await import("undici");
    return (await request(url, { dispatcher: new RetryAgent(new Agent()) })).body.json();
  },
  got: async () => (await import("got")).default(url).json(),
  ky: async () => (await import("ky")).default(url, { timeout: false }).json(),
  "axios-retry": async () => (await (await retryingAxios()).get(url)).data,
  "axios-retry-10": async () => (await (await retryingAxios({ retries: 10 })).get(url)).data,
  "axios-retry-stream": async () =>
    (await (await retryingAxios()).put(url, Readable.from(["an upload"]))).data,
});
