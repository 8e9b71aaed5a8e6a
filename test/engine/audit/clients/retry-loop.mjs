/** A correct retry loop. Each faulty client replaces one part of it. */

export const URL = "https://api.example.test/items";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function statedWait(value) {
  const ms = /^\d+$/.test(value) ? value * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

export const backoff = (retries) => 400 * 2 ** retries * (1 + Math.random());

export function correctDelay(value, retries) {
  const wait = statedWait(value) ?? backoff(retries);
  return wait > 120_000 ? undefined : wait;
}

export async function retryLoop({
  send = () => fetch(URL),
  delay = correctDelay,
  isPermanent = (body) => body.includes("insufficient_quota"),
  statuses = [429, 503],
  maxRetries = 2,
} = {}) {
  for (let retries = 0; ; retries++) {
    const response = await send(retries);
    const body = await response.text();
    if (!statuses.includes(response.status) || retries >= maxRetries || isPermanent(body)) return response;
    const wait = delay(response.headers.get("retry-after"), retries, response);
    if (wait === undefined) return response;
    await sleep(wait);
  }
}
