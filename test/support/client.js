import { setTimeout as sleep } from "node:timers/promises";

const send = () =>
  fetch("https://api.openai.com/v1/models", { headers: { authorization: "Bearer sk-test" } });

const first = await send();
await first.text();
if (first.status === 429) {
  if (process.argv[2] !== "hasty") await sleep(Number(first.headers.get("retry-after")) * 1000);
  console.log(`statuses ${first.status} ${(await send()).status}`);
}
