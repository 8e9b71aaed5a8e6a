import { setTimeout as sleep } from "node:timers/promises";

const MAX_RETRIES = 4;
const MAX_WAIT_MS = 120_000;
const RETRYABLE = new Set([429, 503, 529]);
const PERMANENT = /insufficient_quota|credit_balance|spend_limit|request too large/i;

/** The stated wait in milliseconds, or undefined when there is none that can be read. */
function statedWait(response) {
  const value = response.headers.get("retry-after")?.trim() ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const date = /\d\d:\d\d:\d\d/.test(value) ? Date.parse(value.replace(/( GMT)?$/, " GMT")) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

/** `init.body` must be a string or bytes: a stream can be sent only once. */
export async function fetchWithRetry(url, init) {
  for (let retries = 0; ; retries++) {
    const response = await fetch(url, init);
    if (!RETRYABLE.has(response.status) || retries === MAX_RETRIES) return response;
    if (PERMANENT.test(await response.clone().text())) return response;

    const backoff = 500 * 2 ** retries;
    const wait = statedWait(response) ?? backoff;
    if (wait > MAX_WAIT_MS) return response;
    await sleep(wait + (Math.random() * backoff) / 2);
  }
}

const response = await fetchWithRetry(process.argv[2]);
console.log(response.status);
process.exitCode = response.ok ? 0 : 1;
