// 100 identical calls at once. Usage: burst-client.js URL patient|hasty [CONNECTIONS]
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";

const [url, manner, connections] = process.argv.slice(2);
const dispatcher = new Agent(connections ? { connections: Number(connections) } : {});

async function call() {
  for (let attempt = 0; attempt < (manner === "hasty" ? 2 : 5); attempt++) {
    const { statusCode, headers, body } = await request(url, { dispatcher });
    await body.dump();
    if (statusCode !== 429) return;
    if (manner === "patient") await sleep(Number(headers["retry-after"]) * 1000);
  }
}

await Promise.all(Array.from({ length: 100 }, call));
await dispatcher.close();
