/* Other kinds of traffic: every proxy at the usual size, and Retryscope at ten times that. */
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chatRequest } from "../rig/bodies.js";
import { expectOk, openRequest } from "../rig/connect.js";
import { http2Streams, load, newConnections } from "../rig/load.js";
import { costOf, median } from "../rig/statistics.js";

/** `run(proxy, size, rig)` does the work, and `figures(cost, size)` names what is read from its cost. */
function workload({ title, size: usual, mode = "forward", options, run, figures = perRequest }) {
  async function measure({ rig, results, quick }, subject, proxy) {
    const size = quick ? usual / 10 : usual;
    await run(proxy, size / 2, rig);
    const small = await costOf(proxy, () => run(proxy, size, rig));
    for (const [name, value] of Object.entries(figures(small))) {
      results.figure(`${title(size)}: ${name}`, subject.name, value);
    }
    if (subject.kind !== "Retryscope") return;
    const large = await costOf(proxy, () => run(proxy, size * 10, rig));
    results.growth(`${title(size)} (CPU)`, subject.runtime, small, large);
  }

  return async (bench) => {
    for (const subject of bench.subjects) {
      const proxy = await subject.start(bench.rig, mode, options);
      await measure(bench, subject, proxy).catch((cause) => {
        throw new Error(`${subject.name} failed. ${proxy.errors}`, { cause });
      });
      await bench.rig.stopProxies();
    }
  };
}

function perRequest({ ms, result: { requests, seconds } }) {
  return { "CPU µs each": (ms * 1000) / requests, "a second": requests / seconds };
}

export const handshakes = workload({
  title: (size) => `${size} new TLS connections`,
  size: 160,
  run: (proxy, requests) => load(proxy.route(), { requests, client: newConnections }),
});

export const http2 = workload({
  title: (size) => `${size} HTTP/2 requests`,
  size: 1500,
  run: (proxy, requests, rig) => load(proxy.route(rig.upstream.full), { requests, client: http2Streams }),
});

export const posts = workload({
  title: (size) => `JSON POSTs of ${size} KB, OpenAI preset`,
  size: 100,
  options: { preset: join(import.meta.dirname, "roomy-openai.jsonc") },
  run: (proxy, kilobytes) =>
    load(proxy.route(), {
      requests: 300,
      path: "/v1/chat/completions?n=",
      body: chatRequest(kilobytes * 1000),
    }),
});

export const tunnels = workload({
  title: (size) => `${size} requests to a tunnelled host`,
  size: 6000,
  mode: "tunnel",
  run: (proxy, requests, rig) => load({ ...proxy.route(), trust: rig.trust() }, { requests }),
});

export const streams = workload({
  title: (size) => `${size} streamed events`,
  size: 200,
  async run(proxy, count, rig) {
    const direct = { trust: rig.trust(), origin: rig.upstream.full };
    const [through, without] = await Promise.all(
      [proxy.route(rig.upstream.full), direct].map((route) => eventDelay(route, count)),
    );
    return through - without;
  },
  figures: ({ result }) => ({ "median delay added, µs": result }),
});

/** The median time, in µs, from the upstream's writing an event to our reading it. */
async function eventDelay(route, count) {
  const request = await openRequest(route, `/events/${count}`);
  const delays = [];
  for await (const line of createInterface(await expectOk(request.end()))) {
    if (line !== "")
      delays.push(Number(process.hrtime.bigint() - BigInt(line.slice("data: ".length))) / 1000);
  }
  if (delays.length !== count) throw new Error(`${delays.length} of ${count} events arrived`);
  return median(delays);
}
