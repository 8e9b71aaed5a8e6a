import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { megabytes, MIB } from "../rig/bodies.js";
import { expectOk, openRequest } from "../rig/connect.js";
import { load } from "../rig/load.js";
import { startWebShell } from "../rig/retryscope.js";
import { costOf } from "../rig/statistics.js";

/** One exchange in ten is throttled. The runtimes go at once, since memory does not depend on speed. */
export async function memory({ rig, ours, results, scaled }) {
  const total = scaled(1_000_000);
  const measure = async (subject) => {
    const proxy = await startWebShell(rig, [subject.executable], { failureRate: 10 });
    const send = (requests) => load(proxy.route(), { requests, expect: [200, 429] });
    const baseline = proxy.memoryMb();
    const cost = () => ({ ms: proxy.cpuMs(), mb: proxy.memoryMb() - baseline });
    await send(total / 10);
    const small = cost();
    await send(total - total / 10);
    results.target("memory", subject.runtime, proxy.memoryMb());
    results.growth(`${total / 10} exchanges (CPU)`, subject.runtime, small, cost());

    // All are still in reach: this rejects for one that is not.
    for (const id of [0, total / 2, total - 1]) await proxy.call("getExchange", { id });
  };
  await Promise.all(ours.map(measure));
}

/** Each resolves to the number of bytes that arrived. */
const TRANSFERS = {
  async download(route, size) {
    const request = await openRequest(route, `/download/${size}`);
    let bytes = 0;
    for await (const chunk of await expectOk(request.end())) bytes += chunk.length;
    return bytes;
  },
  async upload(route, size) {
    const request = await openRequest(route, "/upload", {
      method: "PUT",
      headers: { "content-length": size * MIB },
    });
    const [response] = await Promise.all([expectOk(request), pipeline(megabytes(size), request)]);
    return Number(await text(response));
  },
};

export async function bodies({ rig, ours, results, scaled }) {
  for (const subject of ours) {
    for (const [direction, transfer] of Object.entries(TRANSFERS)) {
      const measure = async (size) => {
        const proxy = await subject.start(rig, "forward");
        const route = proxy.route(rig.upstream.full);
        await transfer(route, 1);
        return costOf(proxy, async () => {
          const bytes = await transfer(route, size);
          if (bytes !== size * MIB) throw new Error(`${bytes} bytes of a ${size} MiB ${direction} arrived`);
        });
      };
      const size = scaled(1024);
      const tenth = Math.round(size / 10);
      const [small, large] = [await measure(tenth), await measure(size)];
      results.target(direction, subject.runtime, large.mb);
      results.growth(`${tenth} MiB ${direction} (CPU)`, subject.runtime, small, large);
      await rig.stopProxies();
    }
  }
}
