import { load } from "../rig/load.js";
import { median, percentile } from "../rig/statistics.js";

/**
 * Warms each `{ proxy, options }` up, then loads them in turns, so that a slow spell of the machine falls on all.
 * Resolves to the medians `{ cpuUs, rate, p99 }` of each.
 */
async function compare(entries, { quick }) {
  const seconds = quick ? 0.2 : 1;
  for (const { proxy, options } of entries) {
    await load(proxy.route(), { ...options, requests: 20_000, seconds: seconds * 3 });
  }
  const samples = entries.map(() => []);
  for (let round = 0; round < (quick ? 1 : 3); round++) {
    for (const [index, { proxy, options }] of entries.entries()) {
      const cpuBefore = proxy.cpuMs();
      const result = await load(proxy.route(), { ...options, seconds });
      samples[index].push({
        cpuUs: ((proxy.cpuMs() - cpuBefore) * 1000) / result.requests,
        rate: result.requests / result.seconds,
        p99: percentile(result.latencies, 99),
      });
    }
  }
  return samples.map((rounds) =>
    Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))])),
  );
}

async function compareSubjects(bench, mode, label, status) {
  const { rig, subjects, results } = bench;
  const proxies = await Promise.all(subjects.map((subject) => subject.start(rig, mode)));
  const medians = await compare(
    proxies.map((proxy) => ({ proxy, options: { expect: [status] } })),
    bench,
  );
  return subjects.map((subject, index) => {
    const { cpuUs, rate, p99 } = medians[index];
    results.figure(`${label}: CPU µs each`, subject.name, cpuUs);
    results.figure(`${label}: a second`, subject.name, rate);
    results.figure(`${label}: p99 ms`, subject.name, p99);
    return { ...subject, ...medians[index] };
  });
}

/** Each runtime's Retryscope, with mockttp in the same runtime. */
function* pairs(measured) {
  for (const ours of measured.filter(({ kind }) => kind === "Retryscope")) {
    const mockttp = measured.find(({ kind, runtime }) => kind === "mockttp" && runtime === ours.runtime);
    if (mockttp) yield [ours, mockttp];
  }
}

export async function forward(bench) {
  const measured = await compareSubjects(bench, "forward", "Forwarded requests", 200);
  const mitmproxy = measured.find(({ kind }) => kind === "mitmproxy");
  for (const [ours, mockttp] of pairs(measured)) {
    bench.results.target("forward-cpu", ours.runtime, mockttp.cpuUs / ours.cpuUs);
    bench.results.target("forward-p99", ours.runtime, ours.p99 / mockttp.p99);
    if (mitmproxy) bench.results.target("forward-rate", ours.runtime, ours.rate / mitmproxy.rate);
  }
}

export async function inject(bench) {
  for (const [ours, mockttp] of pairs(await compareSubjects(bench, "inject", "Injected answers", 429))) {
    bench.results.target("inject-cpu", ours.runtime, mockttp.cpuUs / ours.cpuUs);
  }
}

export async function deadlines(bench) {
  const { rig, results, scaled } = bench;
  for (const subject of bench.ours) {
    const [idle, waiting] = await Promise.all([
      subject.start(rig, "forward"),
      subject.start(rig, "inject", { args: ["--retry-after", "3600"] }),
    ]);
    // Both are as warm and hold as many exchanges, so the deadlines are all that differs.
    const requests = scaled(100_000);
    await Promise.all([load(idle.route(), { requests }), load(waiting.route(), { requests, expect: [429] })]);
    await waiting.update({ failureRate: 0 });
    const [without, open] = await compare([{ proxy: idle }, { proxy: waiting }], bench);
    results.target("deadlines", subject.runtime, open.cpuUs / without.cpuUs);
    await rig.stopProxies();
  }
}
