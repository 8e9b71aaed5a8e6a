import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { CommandLine, LaunchedProcess } from "../../core/contract";
import { UserError } from "../../core/user-error";
import type { SharedState } from "./shared-state";

const OUTPUT_CHARACTERS = 40_000;
const FINISHED_KEPT = 4;

interface Running {
  exited: Promise<number>;
  stop(): Promise<void>;
}

/** Reads a folder as people type or paste it: empty, with `~`, or in quotes. */
export async function existingFolder(typed: string): Promise<string> {
  const bare = typed.trim().replace(/^"(.*)"$/, "$1");
  const folder = path.resolve(bare.replace(/^~(?=$|[\\/])/, () => homedir()));
  const found = await stat(folder).catch(() => undefined);
  if (!found?.isDirectory()) throw new UserError(`There is no folder ${folder}`);
  return folder;
}

/** The commands started from the UI, with the end of their output. */
export class Processes {
  readonly #state: SharedState;
  readonly #running = new Map<number, Running>();
  #nextId = 0;

  constructor(state: SharedState) {
    this.#state = state;
  }

  get anyRunning(): boolean {
    return this.#running.size > 0;
  }

  async add(
    label: CommandLine & { title: string },
    start: (onOutput: (text: string) => void) => Promise<Running>,
  ): Promise<{ exited: Promise<void> }> {
    const id = this.#nextId++;
    let raw = "";
    const running = await start((text) => {
      raw = (raw + text).slice(-OUTPUT_CHARACTERS);
      this.#change(id, { output: raw });
    });
    this.#running.set(id, running);
    const { processes } = this.#state.current;
    // A finished command stays so that it can be run again, until it is.
    const repeatable = processes
      .filter(({ running, command }) => !running && command && command !== label.command)
      .slice(-FINISHED_KEPT);
    const kept = processes.filter((process) => process.running || repeatable.includes(process));
    this.#state.set({ processes: [...kept, { ...label, id, running: true, output: "" }] });
    this.#change(id, { output: raw });
    const exited = running.exited.then((exitCode) => {
      this.#running.delete(id);
      this.#change(id, { running: false, exitCode });
    });
    return { exited };
  }

  async stop(id: number): Promise<void> {
    await this.#running.get(id)?.stop();
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.stop(id)));
  }

  #change(id: number, change: Partial<LaunchedProcess>): void {
    const clean = change.output === undefined ? change : { output: stripVTControlCharacters(change.output) };
    const { processes } = this.#state.current;
    this.#state.set({ processes: processes.map((old) => (old.id === id ? { ...old, ...clean } : old)) });
  }
}
