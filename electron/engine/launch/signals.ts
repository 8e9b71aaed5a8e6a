import { spawn } from "node:child_process";

const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** npm and npx pass on a Ctrl+C that the terminal has already sent us. No person repeats one this fast. */
const ECHO_MS = 100;

/** A shell that waits for its input to close, which also happens if we are killed, and then runs `script`. */
function startWaiter(script: string, detached: boolean): { release(): Promise<NodeJS.Signals | null> } {
  const waiter = spawn("/bin/sh", ["-c", `read line || ${script}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached,
  });
  const ended = new Promise<NodeJS.Signals | null>((resolve) => {
    waiter.once("exit", (_code, signal) => resolve(signal)).once("error", () => resolve(null));
  });
  waiter.stdin.on("error", () => {});
  return {
    release() {
      waiter.stdin.end("\n");
      return ended;
    },
  };
}

/** Ends a command's own process group should Retryscope crash or be killed. Gives the function that calls this off. */
export function guardGroup(group: number): () => void {
  const guard = startWaiter(`{ kill -TERM -${group} && sleep 3 && kill -KILL -${group}; }`, true);
  return () => void guard.release();
}

/**
 * Passes our signals on to a command, and gives the function that stops doing so.
 *
 * A command that shares our process group gets Ctrl+C from the terminal itself, and many programs take a second
 * one to mean "quit at once". An idle witness in the group tells that case from a signal sent to us alone.
 */
export function forwardSignals(send: (signal: NodeJS.Signals) => void, sharesGroup: boolean): () => void {
  const windows = process.platform === "win32";
  let witness = sharesGroup && !windows ? startWaiter("true", false) : undefined;
  let last = { signal: "", at: 0 };

  async function forward(signal: NodeJS.Signals): Promise<void> {
    // The Windows console sends Ctrl+C to every process attached to it.
    if (windows && signal === "SIGINT") return;
    if (last.signal === signal && performance.now() - last.at < ECHO_MS) return;
    last = { signal, at: performance.now() };
    const seen = witness?.release();
    witness &&= startWaiter("true", false);
    if ((await seen) !== signal) send(signal);
  }

  const listener = (signal: NodeJS.Signals): void => void forward(signal);
  for (const signal of FORWARDED) process.on(signal, listener);
  return () => {
    for (const signal of FORWARDED) process.off(signal, listener);
    void witness?.release();
  };
}
