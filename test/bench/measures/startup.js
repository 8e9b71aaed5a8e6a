import { spawnSync } from "node:child_process";
import { CLI } from "../rig/rig.js";
import { median, timed } from "../rig/statistics.js";

/** `true` sends nothing. */
const INCONCLUSIVE = 3;

export async function startup({ rig, ours, results, quick }) {
  // Extra certificates would slow Node's own start, and hide part of ours.
  const env = { ...rig.env, NODE_EXTRA_CA_CERTS: undefined };
  for (const { runtime, executable } of ours) {
    const time = (args, exitCode) =>
      timed(() => {
        const { status, stderr } = spawnSync(executable, args, { env, encoding: "utf8" });
        if (status !== exitCode) throw new Error(`${args.join(" ")} exited with ${status}: ${stderr}`);
      });
    const extra = async () =>
      (await time([CLI, "run", "--", "true"], INCONCLUSIVE)) - (await time(["-e", "0"], 0));
    // The first run makes the CA.
    await extra();
    const samples = [];
    while (samples.length < (quick ? 2 : 11)) samples.push(await extra());
    results.target("startup", runtime, median(samples));
  }
}
