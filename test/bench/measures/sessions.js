/* Opens, exports and imports stored sessions through the browser UI's API, while a capture runs in that process. */
import { createReadStream, createWriteStream } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { load } from "../rig/load.js";
import { startWebShell } from "../rig/retryscope.js";
import { costOf, percentile, timed } from "../rig/statistics.js";

const FORMATS = ["html", "json", "md", "xml", "har"];

export async function sessions({ rig, ours, results, scaled }) {
  const [small, large] = [
    await record(rig, ours[0], scaled(10_000)),
    await record(rig, ours[0], scaled(100_000)),
  ];
  for (const subject of ours) {
    const [few, many] = [await handle(rig, subject, small), await handle(rig, subject, large)];
    for (const [step, cost] of Object.entries(many)) {
      results.figure(`${step}, ${large.size} exchanges: ms`, subject.name, cost.ms);
      results.figure(`${step}, ${large.size} exchanges: slowest live request, ms`, subject.name, cost.stall);
      results.growth(`${step}, ${small.size} exchanges`, subject.runtime, few[step], cost);
    }
    results.target("open", subject.runtime, many.Open.ms);
    results.target(
      "export",
      subject.runtime,
      Math.max(...FORMATS.map((format) => many[`Export ${format}`].ms)),
    );
    results.target("stall", subject.runtime, Math.max(...Object.values(many).map(({ stall }) => stall)));
  }
}

async function record(rig, subject, size) {
  const proxy = await subject.start(rig, "forward", { failureRate: 10 });
  await load(proxy.route(), { requests: size, expect: [200, 429] });
  await proxy.stop("SIGINT");
  return { size, id: basename(proxy.session, ".jsonl") };
}

/** Resolves to the `{ ms, mb, stall }` of each step, by its name. */
async function handle(rig, { executable }, { id, size }) {
  const web = await startWebShell(rig, [executable]);
  const route = web.route();
  await load(route, { requests: 1000 });

  const costs = {};
  const step = async (name, action) => {
    const done = new AbortController();
    const [live, { mb, result: ms }] = await Promise.all([
      load(route, { connections: 1, pauseMs: 5, signal: done.signal }),
      sleep(200)
        .then(() => costOf(web, () => timed(action)))
        .finally(() => done.abort()),
    ]);
    costs[name] = { ms, mb, stall: percentile(live.latencies, 100) };
  };
  const exported = (format) => join(rig.folder, `exported.${format}`);

  await step("Open", () => web.call("openSession", { id }));
  await web.call("getExchange", { id: size - 1 });
  for (const format of FORMATS) {
    await step(`Export ${format}`, async () => {
      const { body } = await web.post(
        "/api/download",
        JSON.stringify({ kind: "report", format, includeBodies: false }),
      );
      await pipeline(body, createWriteStream(exported(format)));
    });
  }
  await step("Import HAR", () => web.post("/api/open?name=exported.har", createReadStream(exported("har"))));
  await web.call("getExchange", { id: size - 1 });
  await rig.stopProxies();
  return costs;
}
