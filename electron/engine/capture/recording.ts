import { randomUUID } from "node:crypto";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { mersenne } from "pure-rand/generator/mersenne";
import type { Moment } from "../../core/presets/variables";
import type { SessionEvent } from "../../core/session/events";
import { Recorder } from "../../core/session/recorder";
import type { Settings } from "../../core/settings";
import { Throttler } from "../../core/throttle/throttler";
import type { Session } from "../sessions/session";
import { saltedHash } from "./salted-hash";

const TICK_MS = 1000;

/** One session as it is being captured: its clock, its salt, and its throttling state. */
export class Recording {
  readonly session: Session;
  readonly hash = saltedHash();
  readonly recorder = new Recorder(this.hash);
  readonly throttler: Throttler;
  readonly #origin = performance.now();
  readonly #onTraffic: (() => void) | undefined;
  readonly #ticker: NodeJS.Timeout;
  #stopped = false;

  constructor(session: Session, onTraffic?: () => void) {
    const { settings } = session.state;
    const generator = mersenne(settings.seed ?? 0);
    this.session = session;
    this.throttler = new Throttler(settings, () => uniformFloat64(generator));
    this.#onTraffic = onTraffic;
    this.#ticker = setInterval(() => {
      if (session.state.judge.wakeAt <= this.now()) this.emit({ type: "tick", at: this.now() });
    }, TICK_MS).unref();
  }

  get settings(): Settings {
    return this.session.state.settings;
  }

  /** The session's time at a reading of `performance.now()`, to 10 µs. */
  now(reading = performance.now()): number {
    return Math.round((reading - this.#origin) * 100) / 100;
  }

  moment(): Moment {
    return {
      wallClock: Date.now(),
      waitAsDate: this.settings.retryAfterFormat === "date",
      uuid: randomUUID(),
    };
  }

  emit(event: SessionEvent): void {
    if (this.#stopped) return;
    this.session.append(event);
    this.#onTraffic?.();
  }

  resetLimits(): void {
    this.throttler.reset();
    this.emit({ type: "reset", at: this.now() });
  }

  update(settings: Settings): void {
    if (JSON.stringify(settings.limit) !== JSON.stringify(this.settings.limit)) this.resetLimits();
    this.throttler.update(settings);
    this.emit({ type: "settings", at: this.now(), settings });
  }

  async stop(appEnded: boolean): Promise<void> {
    clearInterval(this.#ticker);
    this.emit({ type: "stop", at: this.now(), appEnded });
    this.#stopped = true;
    await this.session.close();
  }
}
