import { get } from "node:http";
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { LaunchTarget } from "./target";

const ANSWERS_WITHIN_MS = 2000;

export function proxyAt(port: number): string {
  return `http://127.0.0.1:${port}`;
}

/** Asks whatever listens on the port for its target. `free`: nothing listens. `foreign`: it is not Retryscope. */
export function askProxy(port: number): Promise<LaunchTarget | "free" | "foreign"> {
  const proxy = proxyAt(port);
  const answer = z.object({ proxy: z.literal(proxy), caFile: z.string(), urls: z.array(z.string()) });
  return new Promise((resolve) => {
    get(
      `${proxy}/.retryscope/target`,
      { agent: false, signal: AbortSignal.timeout(ANSWERS_WITHIN_MS) },
      (response) => {
        json(response)
          .then((body) => resolve(answer.parse(body)))
          .catch(() => resolve("foreign"));
      },
    ).on("error", ({ code }: NodeJS.ErrnoException) => resolve(code === "ECONNREFUSED" ? "free" : "foreign"));
  });
}
