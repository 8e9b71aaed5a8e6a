import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readIfPresent } from "./files";

const GRACE_MS = 3000;
const POLL_MS = 25;

interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  marked: boolean;
}

/** The fields of /proc/PID/stat that follow the program's name. */
function statFields(pid: string): string[] {
  const stat = readIfPresent(`/proc/${pid}/stat`).toString();
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function listFromProc(mark: string): ProcessInfo[] {
  const START_TIME = 19;
  const ourStart = Number(statFields("self")[START_TIME]);
  return readdirSync("/proc").flatMap((pid) => {
    const fields = /^\d+$/.test(pid) ? statFields(pid) : [];
    const [state, parent, group] = fields;
    if (state === "Z" || !(Number(fields[START_TIME]) >= ourStart)) return [];
    const marked = readIfPresent(`/proc/${pid}/environ`).includes(mark);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), marked };
  });
}

function listFromPs(mark: string): ProcessInfo[] {
  const table = execFileSync("ps", ["-xEww", "-o", "pid=,ppid=,pgid=,stat=,command="], {
    maxBuffer: Infinity,
  });
  return table
    .toString()
    .split("\n")
    .flatMap((line) => {
      const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
      if (!state || state.startsWith("Z")) return [];
      return { pid: Number(pid), parent: Number(parent), group: Number(group), marked: line.includes(mark) };
    });
}

/**
 * A command and all that it started. A process belongs to it by descent, by process group, or by a variable
 * that it inherited, which still finds a daemon that has left both.
 */
export class ProcessTree {
  readonly #root: { pid: number; isRunning(): boolean };
  readonly #mark: string;
  #known = new Set<number>();

  constructor(root: { pid: number; isRunning(): boolean }, mark: string) {
    this.#root = root;
    this.#mark = mark;
  }

  #members(): number[] {
    const all = (process.platform === "linux" ? listFromProc : listFromPs)(this.#mark);
    if (this.#root.isRunning()) this.#known.add(this.#root.pid);
    const direct = all.filter(
      ({ pid, group, marked }) => marked || group === this.#root.pid || this.#known.has(pid),
    );
    const members = new Set(direct.map(({ pid }) => pid));
    // A set's loop also visits what is added during it.
    for (const member of members) for (const { pid, parent } of all) if (parent === member) members.add(pid);
    this.#known = members;
    return [...members];
  }

  /** Gives the number of processes that were left to signal. Signal 0 only counts them. */
  signal(signal: NodeJS.Signals | 0): number {
    if (process.platform === "win32") {
      if (this.#root.isRunning())
        spawnSync("taskkill", ["/pid", String(this.#root.pid), "/t", "/f"], { windowsHide: true });
      return 0;
    }
    return this.#members().filter((pid) => {
      try {
        return process.kill(pid, signal);
      } catch {
        return false; // It has ended, or runs as another user.
      }
    }).length;
  }

  /** Asks every process to end, and kills those that have not after a grace period. */
  async end(): Promise<void> {
    const deadline = performance.now() + GRACE_MS;
    let left = this.signal("SIGTERM");
    while (left > 0 && performance.now() < deadline + GRACE_MS) {
      await sleep(POLL_MS);
      left = this.signal(performance.now() < deadline ? 0 : "SIGKILL");
    }
  }
}
