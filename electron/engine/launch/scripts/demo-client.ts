/* One of the demo's two apps. It knows nothing of the proxy: the same hook as in any launched app leads it there. */
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import type { DemoPlan } from "../demo";
// A packaged Electron may ignore NODE_OPTIONS and NODE_EXTRA_CA_CERTS, so the hook is built in, and `ca` given below.
import "./node-hook";

const MAX_RETRIES = 8;
/** Each worker has a key of its own, so that a throttle of one asks nothing of the others. */
const WORKERS = 3;
const STAGGER_MS = 450;
const plan = JSON.parse(process.env["RETRYSCOPE_DEMO"] ?? "") as DemoPlan;

let calls = 0;

function send(call: number, worker: number): Promise<IncomingMessage> {
  const url = new URL(plan.url);
  url.searchParams.set(plan.manner, String(call));
  const body = plan.body === undefined ? undefined : JSON.stringify(plan.body);
  const headers = {
    authorization: `Bearer demo-${plan.manner}-made-up-key-${worker}`,
    "user-agent": `retryscope-demo-${plan.manner}`,
    ...(body && { "content-type": "application/json" }),
  };
  return new Promise((resolve, reject) => {
    (url.protocol === "https:" ? request : plainRequest)(
      url,
      { method: plan.method, headers, ca: [] },
      (response) => {
        response
          .on("error", reject)
          .on("end", () => resolve(response))
          .resume();
      },
    )
      .on("error", reject)
      .end(body);
  });
}

function askedMs({ headers }: IncomingMessage): number | undefined {
  const retryAfter = headers["retry-after"] ?? "";
  const readings = [
    Number(headers["retry-after-ms"]),
    Number(retryAfter || Number.NaN) * 1000,
    Date.parse(retryAfter) - Date.now(),
  ];
  return readings.find((ms) => !Number.isNaN(ms));
}

/** The hasty client makes the commonest mistake: a backoff of its own that never looks at the response. */
function waitMs(response: IncomingMessage, retry: number): number {
  if (plan.manner === "hasty") return Math.min(400 * 2 ** retry, 2000) + Math.random() * 150;
  return Math.max(0, askedMs(response) ?? plan.retryAfter * 1000 * 2 ** retry) + 50 + Math.random() * 200;
}

function isThrottle(response: IncomingMessage): boolean {
  const status = response.statusCode ?? 0;
  return status === 429 || status >= 500 || (status >= 400 && askedMs(response) !== undefined);
}

async function makeCall(call: number, worker: number): Promise<void> {
  let response = await send(call, worker);
  for (let retry = 0; isThrottle(response) && retry < MAX_RETRIES; retry++) {
    const wait = waitMs(response, retry);
    console.log(`call ${call}: ${response.statusCode}, retrying in ${(wait / 1000).toFixed(1)} s`);
    await sleep(wait);
    response = await send(call, worker);
  }
  console.log(`call ${call}: ${response.statusCode} ${response.statusMessage}`);
}

async function work(worker: number): Promise<void> {
  const end = performance.now() + plan.seconds * 1000;
  await sleep(worker * STAGGER_MS);
  while (performance.now() < end) {
    await makeCall(++calls, worker);
    await sleep(150 + Math.random() * 200);
  }
}

Promise.all(Array.from({ length: WORKERS }, (_, worker) => work(worker))).catch((error: Error) => {
  console.error(`The demo ends here: ${error.message}`);
  process.exitCode = 1;
});
