/* Preloaded into the proxy. Counts its live timers, unreferenced ones too, and writes the count on SIGUSR2. */
import { createHook } from "node:async_hooks";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const timers = new Set();
createHook({
  init(id, type) {
    if (type === "Timeout") timers.add(id);
  },
  destroy: (id) => void timers.delete(id),
}).enable();

process.on("SIGUSR2", () => writeFileSync(join(process.env.RETRYSCOPE_HOME, "timers"), String(timers.size)));
