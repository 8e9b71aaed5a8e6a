import { randomInt } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Problem } from "../../core/contract";
import type { Preset } from "../../core/presets/schema";
import type { NoticeEvent } from "../../core/session/events";
import { patchSettings, type Settings } from "../../core/settings";
import { splitUrl } from "../../core/url";
import { UserError } from "../../core/user-error";
import { loadCa, type CertificateAuthority } from "../ca";
import type { LaunchTarget } from "../launch/environment";
import { leaveLaunchEnvironment } from "../launch/leave";
import { publishTarget, withdrawTarget } from "../launch/live-target";
import { loadPreset } from "../presets/load";
import { destinationOf, isLoopback, type Incoming } from "../proxy/connection";
import { forward } from "../proxy/forward";
import { ProxyServer } from "../proxy/proxy-server";
import { sendText } from "../proxy/responses";
import { Upstream } from "../proxy/upstream";
import type { Session } from "../sessions/session";
import { createSession, deleteSession } from "../sessions/store";
import { Exchange, type ExchangeContext } from "./exchange";
import { Recording } from "./recording";
import { hasBody } from "./request-body";
import { CHECK_ORIGIN, WatchList } from "./watch-list";

export interface CaptureOptions {
  settings: Settings;
  /** Stored with the session, so it must hold no secret: see `commandTitle`. */
  title?: string;
  /** Instead of loading `settings.presets`. */
  presets?: Preset[];
  /** Keep recent bodies and unmasked headers in memory, for a detail pane. */
  keepBodies?: boolean;
  onTraffic?: () => void;
  onProblem?: (problem: Problem) => void;
}

const loadPresets = async ({ presets }: Settings): Promise<Preset[]> =>
  (await Promise.all(presets.map(loadPreset))).map(({ preset }) => preset);

/** A running proxy with its presets, settings and session. */
export class Capture {
  readonly caFile: string;
  settings: Settings;
  readonly #options: CaptureOptions;
  readonly #server: ProxyServer;
  readonly #upstream = new Upstream();
  readonly #drawnSeed = randomInt(1_000_000);
  #watchList: WatchList;
  #context!: ExchangeContext;
  #stopped: Promise<void> | undefined;

  static async start(options: CaptureOptions): Promise<Capture> {
    leaveLaunchEnvironment();
    const watchList = new WatchList(
      options.presets ?? (await loadPresets(options.settings)),
      options.settings,
    );
    const capture = new Capture(options, watchList, await loadCa());
    await capture.#server.listen(options.settings.port);
    capture.#beginSession();
    publishTarget(capture.target);
    return capture;
  }

  private constructor(options: CaptureOptions, watchList: WatchList, ca: CertificateAuthority) {
    this.#options = options;
    this.settings = options.settings;
    this.caFile = ca.certFile;
    this.#watchList = watchList;
    this.#upstream.trust(this.settings.upstreamCaFiles);
    this.#server = new ProxyServer(ca, {
      watchesHost: (hostname, port) => this.#watchList.watchesHost(hostname, port),
      isOffline: () => this.settings.offline,
      request: (incoming) => this.#route(incoming),
      ownRequest: (request, response) => this.#answerOwn(request, response),
      notice: (notice) => this.#notice(notice),
    });
  }

  get proxy(): string {
    return `http://127.0.0.1:${this.#server.port}`;
  }

  get session(): Session {
    return this.#context.recording.session;
  }

  /** The session's clock. */
  get now(): number {
    return this.#context.recording.now();
  }

  get presets(): Preset[] {
    return this.#watchList.presets;
  }

  get target(): LaunchTarget {
    return { proxy: this.proxy, caFile: this.caFile, urls: this.#watchList.urls };
  }

  /** With the presets' failure rate and the drawn seed filled in: what it takes to repeat the run. */
  get settingsInEffect(): Settings {
    const { failureRate, seed } = this.settings;
    const presetRates = new Set(this.presets.map((preset) => preset.failureRate));
    const presetRate = presetRates.size === 1 ? this.presets[0]!.failureRate : null;
    return { ...this.settings, failureRate: failureRate ?? presetRate, seed: seed ?? this.#drawnSeed };
  }

  /** Takes effect on the next request; a patch that is refused changes nothing. `presets` are used instead of loading. */
  async update(patch: unknown, presets?: Preset[]): Promise<void> {
    const wanted = patchSettings(this.settings, patch);
    if (wanted.port !== this.settings.port) throw new UserError("The port cannot change during a capture.");
    const samePresets = wanted.presets.join() === this.settings.presets.join();
    const next = presets ?? (samePresets ? this.presets : await loadPresets(wanted));
    this.#apply(next, patchSettings(this.settings, patch));
  }

  throttleNext(count: number): void {
    this.#context.recording.throttler.throttleNext(count);
  }

  resetLimits(): void {
    this.#context.recording.resetLimits();
  }

  /** Closes the session and goes on into a new one, without dropping a connection. */
  async newSession(): Promise<void> {
    const { recording } = this.#context;
    this.#beginSession();
    await recording.stop(false);
  }

  stop({ appEnded }: { appEnded: boolean } = { appEnded: false }): Promise<void> {
    return (this.#stopped ??= (async () => {
      withdrawTarget(this.target);
      await this.#server.close();
      // Exchanges that were cut off record their end as their sockets close.
      await new Promise(setImmediate);
      await Promise.all([this.#upstream.close(), this.#context.recording.stop(appEnded)]);
    })());
  }

  /** Stops a capture that never got to do anything, and leaves no session behind. */
  async discard(): Promise<void> {
    await this.stop();
    await deleteSession(this.session.id);
  }

  #apply(presets: Preset[], settings: Settings): void {
    const watchList = new WatchList(presets, settings, this.#watchList);
    if (settings.upstreamCaFiles !== this.settings.upstreamCaFiles)
      this.#upstream.trust(settings.upstreamCaFiles);
    this.#watchList = watchList;
    this.settings = settings;
    this.#context.recording.update(this.settingsInEffect);
    publishTarget(this.target);
    this.#server.dropStaleTunnels();
  }

  #beginSession(): void {
    const { title, keepBodies, onProblem, onTraffic } = this.#options;
    const header = {
      startedAt: Date.now(),
      origin: "capture",
      title,
      settings: this.settingsInEffect,
    } as const;
    const session = createSession(header, {
      keepBodies,
      onSaveError: (message) => onProblem?.({ id: "session-not-saved", message }),
    });
    const recording = new Recording(session, onTraffic);
    this.#context = { recording, upstream: this.#upstream, queue: this.#server.queue };
  }

  #route(incoming: Incoming): void {
    const { request, response, origin, path } = incoming;
    if (origin === CHECK_ORIGIN) return void sendText(response, 200, "This request went through Retryscope.");
    if (request.headers.expect?.toLowerCase() === "100-continue") response.writeContinue();
    const preset = this.#watchList.presetFor(origin + path);
    if (preset) return new Exchange(this.#context, incoming, preset).begin();
    this.#notice({ kind: "unwatched", host: splitUrl(origin).host });
    if (this.settings.offline && !isLoopback(destinationOf(new URL(origin)).hostname)) {
      sendText(response, 502, `Retryscope is offline, and no preset watches this URL of ${origin}`);
    } else forward(this.#upstream, incoming, !incoming.upgradeHead && hasBody(request) ? request : null);
  }

  #answerOwn(request: IncomingMessage, response: ServerResponse): void {
    // A web page that has pointed its own name at loopback sends that name.
    const addressedToUs = isLoopback(request.headers.host?.replace(/:\d+$/, "") ?? "");
    const { path, query } = splitUrl(
      request.url?.startsWith("/") ? this.proxy + request.url : (request.url ?? ""),
    );
    const fromHook = addressedToUs && request.headers.origin === undefined;
    if (fromHook && path === "/.retryscope/unwatched" && request.method === "POST") {
      this.#notice({ kind: "unwatched", host: new URLSearchParams(query).get("host")?.slice(0, 260) ?? "" });
      response.end();
    } else if (fromHook && path === "/.retryscope/target") {
      response.setHeader("content-type", "application/json").end(JSON.stringify(this.target));
    } else {
      sendText(
        response,
        400,
        `This is Retryscope's own address. Use it as a proxy instead: HTTPS_PROXY=${this.proxy}`,
      );
    }
  }

  #notice(notice: Omit<NoticeEvent, "type" | "at">): void {
    this.#context.recording.emit({ type: "notice", at: this.now, ...notice });
  }
}
