import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { runCli, scratchFolder, startCli } from "../support/cli";
import { has } from "../support/requirements";
import { startUpstream } from "../support/upstream";

/** A machine on which only these programs are installed. */
function machineWith(...programs) {
  const PATH = scratchFolder();
  for (const program of programs) symlinkSync(which.sync(program), path.join(PATH, program));
  return { PATH, RETRYSCOPE_HOME: scratchFolder() };
}

async function doctor(port, env) {
  const { exitCode, stdout } = await runCli(["doctor", "--json", "--port", String(port)], { env });
  return {
    exitCode,
    ...Object.fromEntries(
      JSON.parse(stdout).checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]),
    ),
  };
}

const ok = expect.stringMatching(/^ok/);

test.skipIf(!has("curl") || !has("git"))(
  "checks what is installed, skips the rest, and leaves no session",
  async () => {
    const env = machineWith("node", "curl", "git");
    expect(await doctor(0, env)).toMatchObject({
      exitCode: 0,
      CA: ok,
      "Node fetch": ok,
      curl: ok,
      git: ok,
      Go: "skipped: not installed",
    });
    const sessions = path.join(env.RETRYSCOPE_HOME, "sessions");
    expect(existsSync(sessions) ? readdirSync(sessions) : []).toEqual([]);
  },
);

test("uses a capture that is running", async () => {
  const env = machineWith("node");
  const { port } = new URL((await startCli(["start", "--offline"], { env })).proxy);
  expect(await doctor(port, env)).toMatchObject({
    exitCode: 0,
    Port: `ok: Retryscope is capturing on ${port}`,
    "Node fetch": ok,
  });
});

test.skipIf(!has("curl"))("names a taken port and a client that goes elsewhere", async () => {
  const { port, url } = await startUpstream((_request, response) => response.end(), { secure: false });
  const env = { ...machineWith("curl"), CURL_HOME: scratchFolder() };
  writeFileSync(path.join(env.CURL_HOME, ".curlrc"), `proxy = ${url}\n`);
  expect(await doctor(port, env)).toMatchObject({
    exitCode: 1,
    Port: expect.stringContaining("failed: Another program"),
    curl: expect.stringContaining("failed: curl: ("),
  });
});

test("names a damaged CA", async () => {
  const env = machineWith();
  const [, caFile] = /\((.*)\)/.exec((await doctor(0, env)).CA);
  writeFileSync(caFile, "damaged");
  const { exitCode, stdout } = await runCli(["doctor", "--port", "0"], { env });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ CA .*\n.*they need a working CA/);
});
