import { randomUUID } from "node:crypto";
import { backoff, correctDelay, retryLoop, sleep, statedWait, URL } from "./retry-loop.mjs";

const post = (init) => fetch(URL, { method: "POST", body: "order", ...init });

/** One client for each kind of fault. The first argument picks one. */
const CLIENTS = {
  "date-unparsed": () => retryLoop({ delay: (value) => Number(value) * 1000 || 500 }),
  "seconds-as-ms": () => retryLoop({ delay: (value) => Number(value) }),
  "fixed-delay": () => retryLoop({ delay: () => 700 }),
  "falls-short": () => retryLoop({ delay: (value) => statedWait(value) - 900 }),
  "no-delay": () => retryLoop({ delay: () => 0 }),
  "long-wait-capped": () => retryLoop({ delay: (value) => Math.min(statedWait(value), 6000) }),
  "capped-at-30-s": () => retryLoop({ delay: (value) => Math.min(statedWait(value), 30_000) }),
  "long-wait-dropped": () =>
    retryLoop({ delay: (value) => (statedWait(value) > 60_000 ? 500 : statedWait(value)) }),
  "timer-overflow": () => retryLoop({ delay: statedWait }),
  "malformed-no-delay": () =>
    retryLoop({ delay: (value, retries) => (value ? value * 1000 : backoff(retries)) }),
  "only-429": () =>
    retryLoop({
      delay: (value, retries, { status }) => (status === 429 ? correctDelay(value, retries) : 300),
    }),
  "quota-retried": () => retryLoop({ isPermanent: () => false }),
  unbounded: () => retryLoop({ maxRetries: Infinity }),
  "no-jitter": () =>
    Promise.all(
      Array.from({ length: 8 }, (_, page) =>
        retryLoop({ send: () => fetch(`${URL}/${page}`), delay: (_value, retries) => 1000 * 2 ** retries }),
      ),
    ),
  "body-lost": () => retryLoop({ send: (retries) => post(retries > 0 && { body: "" }) }),
  "new-idempotency-key": () =>
    retryLoop({ send: () => post({ headers: { "idempotency-key": randomUUID() } }) }),
  "stacked-loops": async () => {
    for (let round = 0; round < 3; round++) if ((await retryLoop()).ok) return;
  },
  "stacked-on-sdk": async () => {
    const { default: OpenAI } = await import("openai");
    const client = new OpenAI({ apiKey: "test" });
    for (let round = 0; round < 3; round++) if (await client.models.list().catch(() => {})) return;
  },
  "batch-items-lost": () =>
    retryLoop({
      send: () =>
        fetch("https://graph.microsoft.com/v1.0/$batch", {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ requests: [{ id: "1", method: "GET", url: "/me" }] }),
        }),
    }),
  "in-a-browser": () =>
    retryLoop({
      send: () => fetch(URL, { headers: { origin: "https://app.example.test" } }),
      delay: (value, retries, { headers }) =>
        correctDelay(
          /retry-after/i.test(headers.get("access-control-expose-headers")) ? value : null,
          retries,
        ),
    }),
  "polls-on": async () => {
    for (let poll = 0; poll < 3; poll++) await retryLoop().then(() => sleep(1500));
  },
  "polls-and-caps": async () => {
    for (let poll = 0; poll < 3; poll++) await CLIENTS["long-wait-capped"]().then(() => sleep(1500));
  },
  "hangs-after-throttle": () => retryLoop({ delay: () => 1_000_000 }),
  "never-retries": () => retryLoop({ maxRetries: 0 }),
};

await CLIENTS[process.argv[2]]();
