/* `npm run soak`: mixed traffic and faults on loopback, then checks that nothing was lost and nothing leaked. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InvalidArgumentError, program } from "commander";
import { execa } from "execa";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { startRetryscope } from "../bench/rig/retryscope.js";
import { CLI, Rig } from "../bench/rig/rig.js";
import { CLIENTS } from "./clients.js";

const WORKERS = 24;
/** An idle HTTP/2 upstream is kept for 30 s, and Node lets its timer run once more after that. */
const DRAIN_SECONDS = 70;

function parseSeconds(text) {
  if (!(Number(text) > 0 && Number(text) <= 3600)) throw new InvalidArgumentError("Expected 1 to 3600.");
  return Number(text);
}

const { seconds } = program
  .name("npm run soak --")
  .option("--seconds <n>", "how long to send traffic", parseSeconds, 600)
  .parse()
  .opts();
if (process.platform !== "linux") program.error("The soak reads /proc, so it needs Linux.");

const rig = await Rig.open();
try {
  const checks = await soak();
  for (const [passed, text] of checks) console.log(`${passed ? "ok    " : "FAILED"} ${text}`);
  process.exitCode = checks.every(([passed]) => passed) ? 0 : 1;
} finally {
  await rig.close();
}

async function soak() {
  const proxy = await startRetryscope(
    rig,
    [process.execPath, "--import", join(import.meta.dirname, "probe.js")],
    {
      preset: join(import.meta.dirname, "preset.jsonc"),
      watched: [rig.upstream.full],
      failureRate: 25,
      args: ["--latency", "10", "--retry-after", "1"],
    },
  );
  // Timers of start-up would raise the baseline.
  await sleep(1000);
  const before = await resources(proxy);
  const sent = await sendTraffic(proxy);

  const after = await drained(proxy, before);
  const summary = await proxy.summary();
  const exitCode = await Promise.race([proxy.stop("SIGINT"), sleep(30_000, "none", { ref: false })]);
  const stored = await storedSummary(proxy.session);
  return [
    [summary.requests === sent, `${sent} exchanges sent, ${summary.requests} recorded`],
    [stored.requests === sent, `${stored.requests} exchanges in the stored session`],
    [
      summary.throttled > 0 && summary.violations > 0,
      `${summary.throttled} throttled, ${summary.violations} violations`,
    ],
    [
      stored.violations === summary.violations,
      `${stored.violations} violations when the session is judged again`,
    ],
    [after.sockets <= before.sockets, `sockets: ${before.sockets} before, ${after.sockets} after`],
    [after.timers <= before.timers, `timers: ${before.timers} before, ${after.timers} after`],
    [Number.isInteger(exitCode), `exit code on SIGINT: ${exitCode}`],
  ];
}

async function sendTraffic(proxy) {
  const route = proxy.route(rig.upstream.full);
  const unwatched = { ...proxy.route(), trust: rig.trust() };
  const clients = Object.values(CLIENTS);
  const end = performance.now() + seconds * 1000;
  let sent = 0;
  const work = async (_, seed) => {
    const random = xoroshiro128plus(seed + 1);
    while (performance.now() < end) {
      const count = await clients[uniformInt(random, 0, clients.length - 1)](route, unwatched);
      sent += count;
    }
  };
  const progress = setInterval(() => {
    console.error(`${sent} sent, ${proxy.openSockets()} sockets, ${Math.round(proxy.memoryMb())} MB`);
  }, 30_000);
  await Promise.all(Array.from({ length: WORKERS }, work)).finally(() => clearInterval(progress));
  return sent;
}

async function resources(proxy) {
  const file = join(rig.env.RETRYSCOPE_HOME, "timers");
  rmSync(file, { force: true });
  proxy.signal("SIGUSR2");
  await sleep(1000);
  return { sockets: proxy.openSockets(), timers: Number(readFileSync(file, "utf8")) };
}

async function drained(proxy, before) {
  for (let waited = 0; ; waited++) {
    const now = await resources(proxy);
    if ((now.sockets <= before.sockets && now.timers <= before.timers) || waited === DRAIN_SECONDS)
      return now;
  }
}

async function storedSummary(session) {
  const file = join(rig.folder, "report.json");
  await execa(process.execPath, [CLI, "report", session, "--report", file, "--fail-on", "never"], {
    env: rig.env,
    extendEnv: false,
    stdout: "ignore",
  });
  return JSON.parse(readFileSync(file, "utf8")).summary;
}
