import pLimit from "p-limit";
import { examine } from "../../core/audit/examine";
import type { Observation } from "../../core/audit/observation";
import {
  chooseScenarios,
  LONG_WAIT,
  type Scenario,
  scenariosOf,
  type Trial,
} from "../../core/audit/scenarios";
import type { AuditProgress } from "../../core/audit/types";
import { commandTitle } from "../../core/report/command-title";
import { DEFAULT_SETTINGS, type Settings } from "../../core/settings";
import { loadCa } from "../ca";
import { loadPreset } from "../presets/load";
import { runTrial, type TrialContext } from "./run-trial";

/** A command spends most of a trial asleep, so this does not depend on the number of cores. */
const DEFAULT_JOBS = 4;
const DEFAULT_TIMEOUT_SECONDS = 15;
/** Past the 60 s that some APIs ask for without saying so. */
const THOROUGH_TIMEOUT_SECONDS = 75;

export interface AuditOptions {
  /** A string runs in the shell. */
  command: string[] | string;
  folder?: string;
  settings: Settings;
  /** Empty: the general scenarios, and those that fit the requests that the command sends. */
  scenarios: string[];
  jobs?: number;
  thorough: boolean;
  /** How long the command may take to send its first request, or to retry once it may. */
  timeoutSeconds?: number;
  /** Aborting stops the commands; the audit then resolves with the results that it has. */
  signal?: AbortSignal;
  onProgress?: (progress: AuditProgress) => void;
}

const isLong = ({ trials }: Scenario): boolean => trials.includes(LONG_WAIT);

class Audit {
  readonly #options: AuditOptions;
  readonly #context: TrialContext;
  readonly #limit;
  readonly #stop = new AbortController();
  readonly #startedAt = Date.now();
  readonly #trials = new Map<string, Promise<Observation>>();
  readonly #entries = new Map<string, AuditProgress["scenarios"][number]>();
  readonly #examinations: Promise<void>[] = [];
  #sawRequests = false;
  #silent: Observation | undefined;

  constructor(options: AuditOptions, presets: TrialContext["presets"]) {
    const { thorough, signal, jobs = DEFAULT_JOBS } = options;
    const { timeoutSeconds = thorough ? THOROUGH_TIMEOUT_SECONDS : DEFAULT_TIMEOUT_SECONDS } = options;
    this.#options = options;
    this.#limit = pLimit(jobs);
    this.#context = {
      ...options,
      presets,
      title: commandTitle(options.command, presets),
      timeoutMs: timeoutSeconds * 1000,
      signal: AbortSignal.any(signal ? [signal, this.#stop.signal] : [this.#stop.signal]),
    };
  }

  async run(): Promise<AuditProgress> {
    const { presets } = this.#context;
    const { scenarios } = this.#options;
    this.#add(
      scenarios.length > 0
        ? chooseScenarios(presets, scenarios)
        : scenariosOf(presets.length === 1 ? presets : []),
    );
    // The list can grow while this waits.
    for (const examination of this.#examinations) await examination;
    await Promise.allSettled(this.#trials.values());
    this.#stop.signal.throwIfAborted();
    for (const entry of this.#entries.values()) if (!entry.result) entry.state = "queued";
    return this.#announce(false);
  }

  #add(scenarios: Scenario[]): void {
    const added = scenarios.filter(({ id }) => !this.#entries.has(id));
    for (const { id, title } of added) this.#entries.set(id, { id, title, state: "queued" });
    // The longest starts first, or the audit would end with it running alone.
    for (const scenario of added.toSorted((a, b) => Number(isLong(b)) - Number(isLong(a))))
      this.#examinations.push(this.#examine(scenario));
    this.#announce();
  }

  async #examine(scenario: Scenario): Promise<void> {
    const { id, title } = scenario;
    const onStart = (): void => {
      this.#entries.set(id, { id, title, state: "running" });
      this.#announce();
    };
    try {
      const result = await examine(scenario, (trial) => this.#observe(trial, onStart));
      this.#entries.set(id, { id, title, state: "done", result });
      this.#announce();
    } catch (error) {
      if (!this.#context.signal.aborted) this.#stop.abort(error);
    }
  }

  #observe(trial: Trial, onStart: () => void): Promise<Observation> {
    const observation = this.#trials.get(trial.key) ?? this.#limit(() => this.#runTrial(trial, onStart));
    this.#trials.set(trial.key, observation);
    return observation;
  }

  async #runTrial(trial: Trial, onStart: () => void): Promise<Observation> {
    const { presets, signal } = this.#context;
    signal.throwIfAborted();
    // Nothing is injected before the first request, so a command that sent none would do the same again.
    if (this.#silent && !this.#sawRequests) return { ...this.#silent, trial, session: undefined };
    onStart();
    const observation = await runTrial(trial, this.#context);
    if (observation.rows.length === 0) this.#silent = observation;
    else this.#sawRequests = true;
    const called = presets.filter(({ id }) => observation.rows.some(({ preset }) => preset === id));
    if (this.#options.scenarios.length === 0) this.#add(scenariosOf(called, observation));
    return observation;
  }

  #announce(running = true): AuditProgress {
    const { settings, scenarios, thorough, jobs, timeoutSeconds, onProgress } = this.#options;
    const options = [
      ...scenarios.flatMap((id) => ["--scenario", id]),
      ...(thorough ? ["--thorough"] : []),
      ...(jobs ? ["--jobs", `${jobs}`] : []),
      ...(timeoutSeconds ? ["--timeout", `${timeoutSeconds}`] : []),
    ];
    const progress = {
      command: this.#context.title,
      running,
      run: { settings, options, startedAt: this.#startedAt, durationMs: Date.now() - this.#startedAt },
      scenarios: [...this.#entries.values()],
    };
    onProgress?.(progress);
    return progress;
  }
}

/** Runs the command once for each trial of each scenario, several side by side. */
export async function runAudit(options: AuditOptions): Promise<AuditProgress> {
  const loaded = await Promise.all(options.settings.presets.map(loadPreset));
  await loadCa();
  // The scenarios alone decide what is injected.
  const { inject, failureRate, faults, maxFaults, retryAfter, retryAfterFormat, limit, seed } =
    DEFAULT_SETTINGS;
  const settings = {
    ...options.settings,
    inject,
    failureRate,
    faults,
    maxFaults,
    retryAfter,
    retryAfterFormat,
    limit,
    seed,
  };
  return new Audit(
    { ...options, settings },
    loaded.map(({ preset }) => preset),
  ).run();
}
