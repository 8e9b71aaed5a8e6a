import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { writeChunks } from "../../../electron/engine/reports/write";
import { scratchFolder } from "../../support/cli";

test("a report that fails halfway leaves the earlier file, and nothing else", async () => {
  const file = path.join(scratchFolder(), "report.html");
  writeFileSync(file, "earlier");
  async function* failing() {
    yield "half";
    throw new Error("the journal is gone");
  }
  await expect(writeChunks(file, failing())).rejects.toThrow(/report\.html.*journal is gone/);
  expect([readFileSync(file, "utf8"), readdirSync(path.dirname(file))]).toEqual(["earlier", ["report.html"]]);
});
