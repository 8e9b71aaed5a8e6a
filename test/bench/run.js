/* `npm run bench`: progress goes to stderr, and the Markdown tables to stdout. */
import { execFileSync } from "node:child_process";
import { cpus, totalmem } from "node:os";
import { Option, program } from "commander";
import { workingElectron } from "../../scripts/setup/electron-runtime.js";
import { ensureBenchTools } from "../../scripts/setup/test-tools.js";
import { bodies, memory } from "./measures/memory.js";
import { sessions } from "./measures/sessions.js";
import { startup } from "./measures/startup.js";
import { deadlines, forward, inject } from "./measures/throughput.js";
import { window } from "./measures/window.js";
import { handshakes, http2, posts, streams, tunnels } from "./measures/workloads.js";
import { Results } from "./results.js";
import { Rig } from "./rig/rig.js";
import { timed } from "./rig/statistics.js";
import { listSubjects } from "./subjects.js";

const MEASURES = {
  forward,
  inject,
  deadlines,
  memory,
  bodies,
  sessions,
  startup,
  handshakes,
  http2,
  posts,
  streams,
  tunnels,
  window,
};

const {
  only,
  runtime,
  peers,
  quick = false,
} = program
  .name("npm run bench --")
  .description("Measures Retryscope beside mockttp's rules, mitmproxy and a bare Node proxy, on loopback.")
  .addOption(new Option("--only <names...>", "take these measures alone").choices(Object.keys(MEASURES)))
  .addOption(new Option("--runtime <name>", "use one runtime").choices(["node", "electron"]))
  .option("--no-peers", "measure Retryscope alone")
  .option("--quick", "use small inputs, to see that everything runs")
  .parse()
  .opts();
if (process.platform !== "linux") program.error("The benchmark reads /proc, so it needs Linux.");

ensureBenchTools();
const runtimes = Object.entries({ Node: process.execPath, Electron: workingElectron() }).filter(
  ([name, executable]) => executable && (runtime ?? name.toLowerCase()) === name.toLowerCase(),
);
if (runtimes.length === 0) program.error("There is no Electron runtime.");

const everyone = listSubjects(Object.fromEntries(runtimes));
const ours = everyone.filter(({ kind }) => kind === "Retryscope");
const rig = await Rig.open();
const results = new Results({ quick });
const scaled = (size) => (quick ? Math.round(size / 50) : size);
const bench = { rig, subjects: peers ? everyone : ours, ours, results, quick, scaled };

for (const name of only ?? Object.keys(MEASURES)) {
  try {
    console.error(`${name}: ${((await timed(() => MEASURES[name](bench))) / 1000).toFixed(1)} s`);
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
  await rig.stopProxies();
}

const versionOf = (executable) =>
  execFileSync(executable, ["-p", "process.versions.electron ?? process.versions.node"], {
    env: rig.env,
    encoding: "utf8",
  });
const versions = runtimes.map(([name, executable]) => `${name} ${versionOf(executable).trim()}`);
await rig.close();
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB; ${versions.join(", ")}.`,
);
if (quick) console.log("A quick run: inputs are smaller than the targets say.");
console.log(`\n${results.toMarkdown({ everyTarget: !only })}`);
