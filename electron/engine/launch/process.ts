import type { ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import which from "which";
import { messageOf, UserError } from "../../core/user-error";
import { launchEnvironment } from "./environment";
import { ProcessTree } from "./process-tree";
import { forwardSignals, guardGroup } from "./signals";
import type { LaunchTarget, Variables } from "./target";

export interface LaunchOptions {
  /** A string runs in the shell. */
  command: string[] | string;
  folder?: string;
  /** Gets stdout and stderr. Without it, the command has our own stdio and gets our signals. */
  onOutput?: (text: string) => void;
  env?: Variables;
}

export interface Launched {
  /** The exit code, or 128 plus the signal's number, once the command and all that it started have ended. */
  exited: Promise<number>;
  stop(): Promise<void>;
}

/** A process that escaped us may hold the output open for ever. */
const LAST_OUTPUT_MS = 1000;

export function checkFolder(folder: string | undefined): void {
  if (folder && !(existsSync(folder) && statSync(folder).isDirectory())) {
    throw new UserError(`The folder ${folder} does not exist.`);
  }
}

function startFailure(program: string, error: unknown): UserError {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "EACCES") return new UserError(`Cannot run ${program}: it is not an executable file.`);
  if (code !== "ENOENT") return new UserError(`Cannot run ${program}: ${messageOf(error)}`);
  const hint = /\s/.test(program)
    ? " Give the program and its arguments as separate words, without quotes."
    : "";
  return new UserError(`Command not found: ${program}${hint && `.${hint}`}`);
}

/** On Windows, names that differ only in case are one variable, and Node would keep an arbitrary one. */
function overlay(base: NodeJS.ProcessEnv, variables: Variables = {}): NodeJS.ProcessEnv {
  const entries = [...Object.entries(base), ...Object.entries(variables)];
  const windows = process.platform === "win32";
  return Object.fromEntries(entries.map(([name, value]) => [windows ? name.toUpperCase() : name, value]));
}

let loginPath: Promise<string> | undefined;

/** Our environment. An app opened from the macOS Dock lacks the PATH that the user's shell sets up. */
export async function userEnvironment(): Promise<NodeJS.ProcessEnv> {
  if (process.platform !== "darwin" || process.env["TERM"] || !process.versions["electron"])
    return process.env;
  loginPath ??= import("shell-path").then(({ shellPath }) => shellPath());
  return { ...process.env, PATH: await loginPath };
}

async function spawnChild(
  options: LaunchOptions,
  env: NodeJS.ProcessEnv,
  detached: boolean,
): Promise<ChildProcess> {
  const { command, folder, onOutput } = options;
  const shell = typeof command === "string";
  const [program = "", ...args] = shell ? [command] : command;
  if (program.trim() === "") throw new UserError("Give a command to run.");
  checkFolder(folder);
  try {
    // Windows would start cmd.exe for an unknown name, and tell us only when that ends.
    if (process.platform === "win32" && !shell && !/[\\/]/.test(program))
      which.sync(program, { path: env["PATH"] });
    const child = spawn(program, args, {
      cwd: folder || undefined,
      env,
      shell,
      detached,
      stdio: onOutput ? ["ignore", "pipe", "pipe"] : "inherit",
      windowsHide: onOutput !== undefined,
    });
    await once(child, "spawn");
    return child;
  } catch (error) {
    throw startFailure(program, error);
  }
}

/** Runs a command in exactly this environment, and sees to it that nothing it starts outlives it. */
export async function supervise(options: LaunchOptions, env: NodeJS.ProcessEnv): Promise<Launched> {
  const { onOutput } = options;
  // Only the terminal's foreground process group can prompt, and be suspended or resized.
  const interactive = !onOutput && [0, 1, 2].some((descriptor) => isatty(descriptor));
  const ownGroup = !interactive && process.platform !== "win32";
  const mark = `RETRYSCOPE_LAUNCH_${randomBytes(8).toString("hex").toUpperCase()}`;
  // Listening first leaves no moment at which a signal would end us and not the command.
  // Node delivers signals on a later turn than the spawn event, by when `tree` exists.
  const stopForwarding = onOutput ? undefined : forwardSignals((signal) => tree.signal(signal), !ownGroup);
  const child = await spawnChild(options, overlay(env, { [mark]: "1" }), ownGroup).catch((error: unknown) => {
    stopForwarding?.();
    throw error;
  });

  const pid = child.pid ?? Number.NaN;
  const tree = new ProcessTree(
    { pid, isRunning: () => child.exitCode === null && child.signalCode === null },
    mark,
  );
  const stopGuarding = ownGroup ? guardGroup(pid) : undefined;
  const outputs = [child.stdout, child.stderr];
  if (onOutput) for (const output of outputs) output?.setEncoding("utf8").on("data", onOutput);
  const closed = new Promise((resolve) => child.once("close", resolve));

  let ending: Promise<void> | undefined;
  const endTree = (): Promise<void> => (ending ??= tree.end());
  const exited = new Promise<number>((resolve) => {
    child.once("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
    child.on("error", () => resolve(127));
  }).then(async (code) => {
    await endTree();
    await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
    for (const output of outputs) output?.destroy();
    stopForwarding?.();
    stopGuarding?.();
    return code;
  });
  return {
    exited,
    async stop() {
      await Promise.all([endTree(), exited]);
    },
  };
}

/** Runs a command so that its requests go through the proxy. */
export async function launch(target: LaunchTarget, options: LaunchOptions): Promise<Launched> {
  // Python holds back its output when that goes to a pipe.
  const live: Variables = options.onOutput ? { PYTHONUNBUFFERED: "1" } : {};
  const base = overlay(await userEnvironment(), { ...live, ...options.env });
  return supervise(options, overlay(base, await launchEnvironment(target, base)));
}
