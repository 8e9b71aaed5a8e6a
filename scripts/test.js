/* `npm test` sets up and runs every stage. `npm test -- unit e2e` runs those alone. */
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, ensureBuild } from "./setup/build.js";
import { ensureDependencies } from "./setup/dependencies.js";
import { withDisplay } from "./setup/display.js";
import { workingElectron } from "./setup/electron-runtime.js";
import { binOf, fail, readJson, run } from "./setup/project.js";
import { ensureTestTools } from "./setup/test-tools.js";
import { formatTally, NOTHING, settle, sum, tallyPlaywright, tallyVitest } from "./tally.js";

const node = process.execPath;

const STAGES = {
  lint: () => check(runTool("oxlint")),
  format: () => check(runTool("prettier", "--check", "--log-level=warn", ".")),
  types: () => check(run([node, binOf("typescript", "tsc")], { stdio: "inherit" })),
  build: () => check(build()),
  unit: () => suite(vitest(node, "--project=unit"), tallyVitest),
  // Electron has another TLS library and a newer Node, and the proxy runs in it.
  electron: () =>
    suite(electron && vitest(electron, "--project=unit", "test/engine/proxy"), tallyVitest, {
      ELECTRON_RUN_AS_NODE: "1",
    }),
  e2e: () =>
    suite(
      electron &&
        withDisplay([node, binOf("@playwright/test", "playwright"), "test", "--reporter=list,json"]),
      tallyPlaywright,
      { PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile },
    ),
  package: () => {
    const command = vitest(node, "--project=package");
    return suite(withDisplay(command) ?? command, tallyVitest);
  },
};

function runTool(name, ...args) {
  return run([node, binOf(name), ...args], { stdio: "inherit" });
}

function vitest(runtime, ...args) {
  return [
    runtime,
    binOf("vitest"),
    "run",
    "--reporter=default",
    "--reporter=json",
    `--outputFile=${reportFile}`,
    ...args,
  ];
}

function check(succeeded) {
  return { succeeded, tally: { ...NOTHING, passed: Number(succeeded) } };
}

function suite(command, tallyOf, variables) {
  if (!command) {
    console.log("Skipped: this stage needs Electron or a display.");
    return { succeeded: true, tally: { ...NOTHING, skipped: 1 } };
  }
  rmSync(reportFile, { force: true });
  const succeeded = run(command, { stdio: "inherit", env: { ...process.env, ...variables } });
  if (!existsSync(reportFile)) return check(false);
  return { succeeded, tally: tallyOf(readJson(reportFile)) };
}

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(STAGES, name));
if (unknown) fail(`"${unknown}" is not a stage. The stages are ${Object.keys(STAGES).join(", ")}.`);
const stages = Object.keys(STAGES).filter((name) => chosen.length === 0 || chosen.includes(name));

ensureDependencies();
ensureTestTools();
const electron = workingElectron();
if (!stages.includes("build")) ensureBuild();

const scratch = mkdtempSync(join(tmpdir(), "retryscope-test-"));
const reportFile = join(scratch, "report.json");
const results = stages.map((name) => {
  console.log(`\n== ${name} ==`);
  const started = performance.now();
  const { succeeded, tally } = STAGES[name]();
  const seconds = Math.round((performance.now() - started) / 1000);
  return { name, seconds, ...settle(tally, { succeeded, ci: process.env.CI === "true" }) };
});
rmSync(scratch, { recursive: true });

console.log();
for (const result of results) {
  console.log(
    `${result.name.padEnd(9)}${result.failed > 0 ? "FAILED" : result.passed > 0 ? "ok" : "skipped"} (${result.seconds} s)`,
  );
}
const total = sum(results);
console.log(formatTally(total));
process.exitCode = total.failed > 0 ? 1 : 0;
