import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { loadCa, renewCa } from "../../electron/engine/ca";
import { runCli, scratchFolder } from "../support/cli";

beforeEach(() => vi.stubEnv("RETRYSCOPE_HOME", scratchFolder()));
afterEach(() => vi.useRealTimers());

const keyFileOf = ({ certFile }) => path.join(path.dirname(certFile), "ca.key");

test("first starts at the same moment agree on one CA", async () => {
  const authorities = await Promise.all([loadCa(), loadCa(), loadCa()]);
  expect(new Set(authorities.map(({ certPem }) => certPem)).size).toBe(1);
  expect(readdirSync(process.env.RETRYSCOPE_HOME)).toEqual(["ca"]);
});

test("so do separate processes", async () => {
  const env = { RETRYSCOPE_HOME: process.env.RETRYSCOPE_HOME };
  const curl = ["curl", "-sf", "https://api.test/"];
  const args = ["run", "--offline", "--watch", "api.test", "--failure-rate", "0", "--", ...curl];
  const runs = await Promise.all([runCli(args, { env }), runCli(args, { env }), runCli(args, { env })]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
});

test.each([
  ["damaged", async (ca) => writeFileSync(ca.certFile, ca.certPem.slice(0, 300))],
  ["damaged", async (ca) => rmSync(keyFileOf(ca))],
  [
    "does not match",
    async (ca) => {
      const home = process.env.RETRYSCOPE_HOME;
      vi.stubEnv("RETRYSCOPE_HOME", scratchFolder());
      copyFileSync(keyFileOf(await loadCa()), keyFileOf(ca));
      vi.stubEnv("RETRYSCOPE_HOME", home);
    },
  ],
  ["expired", async () => vi.setSystemTime(Date.now() + 20 * 365 * 86_400_000)],
])("a CA that is unusable says why (%s), and one step renews it", async (problem, spoil) => {
  const spoiled = await loadCa();
  await spoil(spoiled);
  await expect(loadCa()).rejects.toThrow(new RegExp(`${problem}.*retryscope ca renew`));
  await renewCa();
  expect((await loadCa()).spki).not.toBe(spoiled.spki);
});

test("the command line reports a damaged CA, and renews it", async () => {
  const { certFile } = await loadCa();
  const env = { RETRYSCOPE_HOME: process.env.RETRYSCOPE_HOME };
  writeFileSync(certFile, "junk");
  expect(await runCli(["run", "--", "true"], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("retryscope ca renew"),
  });
  expect(await runCli(["ca", "renew"], { env })).toMatchObject({ exitCode: 0, stdout: certFile });
  expect(readFileSync(certFile, "utf8")).toContain("BEGIN CERTIFICATE");
});
