import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** Linux reports CPU time in hundredths of a second, whatever its own tick is. */
const MS_PER_TICK = 10;

/** A server in a process of its own, read through /proc. `ready` is the first line that it prints. */
export class Service {
  #child;
  #closed;

  constructor([program, ...args], env) {
    this.#child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
    this.#closed = once(this.#child, "close");
    this.errors = "";
    this.#child.stderr.on("data", (text) => (this.errors = (this.errors + text).slice(-2000)));
    this.ready = Promise.race([
      once(createInterface(this.#child.stdout), "line").then(([line]) => line),
      this.#closed.then(() => Promise.reject(new Error(`${args[0]} ended: ${this.errors}`))),
    ]);
  }

  cpuMs() {
    const fields = this.#read("stat").split(") ").at(-1).split(" ");
    return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
  }

  memoryMb() {
    return this.#megabytes("VmRSS");
  }

  peakMemoryMb() {
    return this.#megabytes("VmHWM");
  }

  resetPeakMemory() {
    writeFileSync(`/proc/${this.#child.pid}/clear_refs`, "5");
  }

  openSockets() {
    const folder = `/proc/${this.#child.pid}/fd`;
    return readdirSync(folder).filter((fd) =>
      statSync(`${folder}/${fd}`, { throwIfNoEntry: false })?.isSocket(),
    ).length;
  }

  signal(name) {
    this.#child.kill(name);
  }

  /** Resolves to the exit code. */
  async stop(signal = "SIGKILL") {
    this.signal(signal);
    const [code] = await this.#closed;
    return code;
  }

  #megabytes(field) {
    return (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(this.#read("status"))[1]) * 1024) / 1e6;
  }

  #read(name) {
    return readFileSync(`/proc/${this.#child.pid}/${name}`, "utf8");
  }
}
