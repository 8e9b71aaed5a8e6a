import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { derivePreset } from "../../core/audit/faults";
import { habitsOf } from "../../core/audit/habits";
import {
  type Ending,
  endingOf,
  type Observation,
  type Patience,
  type Traffic,
} from "../../core/audit/observation";
import { auditRunTitle } from "../../core/audit/run-title";
import type { Trial } from "../../core/audit/scenarios";
import type { Preset } from "../../core/presets/schema";
import type { SessionEvent } from "../../core/session/events";
import type { Settings } from "../../core/settings";
import { Capture } from "../capture/capture";
import { launch } from "../launch/process";
import type { Session } from "../sessions/session";

const POLL_MS = 100;
const OUTPUT_LENGTH = 4000;

export interface TrialContext extends Patience {
  command: string[] | string;
  /** The command without its secrets. */
  title: string;
  folder?: string;
  settings: Settings;
  presets: Preset[];
  signal: AbortSignal;
}

function settingsFor(trial: Trial, settings: Settings): Settings {
  return {
    ...settings,
    port: 0,
    limit: "off",
    maxFaults: trial.enoughRetries === undefined ? 1 : null,
    retryAfter: trial.waitSeconds,
    retryAfterFormat: trial.asDate ? "date" : "seconds",
  };
}

async function eventsOf(session: Session): Promise<SessionEvent[]> {
  const events = [];
  for await (const event of session.events()) events.push(event);
  return events;
}

/** Runs the command once, through a proxy of its own, and stops it as soon as there is no more to learn. */
export async function runTrial(trial: Trial, context: TrialContext): Promise<Observation> {
  const { command, folder, signal } = context;
  const injections = context.presets.map((preset) => trial.inject(preset, Date.now()));
  const capture = await Capture.start({
    settings: settingsFor(trial, context.settings),
    presets: context.presets.map((preset, index) => derivePreset(preset, trial.faultId, injections[index])),
    title: auditRunTitle(trial.key, context.title),
  });
  const { state, id: session } = capture.session;
  const traffic = (): Traffic => ({
    now: capture.now,
    rows: Array.from({ length: state.rowCount }, (_, id) => state.row(id)),
    attempts: state.attempts(),
    hangs: injections.some((injection) => injection?.fault.action === "hang"),
  });

  const lag = monitorEventLoopDelay();
  lag.enable();
  let output = "";
  let exitCode: number | undefined;
  let ending: Ending | undefined;
  let stopped: Traffic;
  try {
    const onOutput = (text: string): void => void (output = (output + text).slice(-OUTPUT_LENGTH));
    const launched = await launch(capture.target, { command, folder, onOutput }).catch(
      async (error: unknown) => {
        await capture.discard();
        throw error;
      },
    );
    while (!ending && !signal.aborted) {
      exitCode = await Promise.race([launched.exited, sleep(POLL_MS, undefined)]);
      ending = exitCode === undefined ? endingOf(traffic(), trial, context) : "exited";
    }
    stopped = traffic();
    await launched.stop();
  } finally {
    lag.disable();
    await capture.stop({ appEnded: ending === "exited" });
  }
  signal.throwIfAborted();
  return {
    // What a command does as it is being stopped is not held against it.
    ...(ending === "exited" ? traffic() : stopped),
    trial,
    thorough: context.thorough,
    ending: ending ?? "watched",
    exitCode,
    lagMs: lag.max / 1e6,
    whySilent: state.summary().inconclusiveReason,
    // On a full disk the events are lost, and the verdicts stand without them.
    ...habitsOf(await eventsOf(capture.session).catch(() => [])),
    session,
    output: stripVTControlCharacters(output),
  };
}
