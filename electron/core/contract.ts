import type { AuditProgress } from "./audit/types";
import type { MenuAction } from "./menu-actions";
import type { Comparison, ReportFormat } from "./report/types";
import type { SessionHeader } from "./session/events";
import type { Cursor, ExchangeDetail, Summary, Update } from "./session/types";
import { DEFAULT_SETTINGS, type Settings } from "./settings";

/* All that the UI can ask of the engine. The window carries it over IPC and the browser over HTTP. */

export interface PresetInfo {
  /** What to put in `Settings.presets`. */
  reference: string;
  id: string;
  name: string;
  description?: string;
  builtIn: boolean;
  urls: string[];
  failureRate: number;
  retryAfter: number;
  faults: { id: string; description?: string; status: number; default: boolean }[];
  options: Record<string, string>;
}

/** The short form that makes a preset. */
export interface PresetForm {
  name: string;
  urls: string[];
  status: number;
  retryAfter: number;
  /** `5/10s`, or empty. */
  limit: string;
}

export interface CaptureInfo {
  /** `http://127.0.0.1:8429` */
  proxy: string;
  caFile: string;
  session: string;
  /** The demo's capture: offline, and over when its clients are. */
  demo: boolean;
}

export interface ShownSession {
  id: string;
  name: string;
  header: SessionHeader;
  /** It is being captured now. */
  live: boolean;
}

export interface SessionInfo {
  id: string;
  name: string;
  startedAt: number;
  bytes: number;
  presets: string[];
  /** Absent when the capture is running or was cut short. */
  summary?: Summary;
}

export interface CommandLine {
  command: string;
  /** Empty: the folder in which Retryscope was started. */
  folder: string;
}

export interface LaunchedProcess extends CommandLine {
  id: number;
  title: string;
  running: boolean;
  exitCode?: number;
  /** The end of stdout and stderr, without escape codes. */
  output: string;
}

/** Something that went wrong outside any command: a session that is not being saved, a bad preset save. */
export interface Problem {
  id: string;
  message: string;
  remedy?: "renew-ca" | "free-port";
}

export interface AppState {
  settings: Settings;
  presets: PresetInfo[];
  capture: CaptureInfo | null;
  shown: ShownSession | null;
  /** Opening or importing a session. */
  loading: { name: string; fraction: number } | null;
  processes: LaunchedProcess[];
  recentCommands: CommandLine[];
  audit: AuditProgress | null;
  problems: Problem[];
  defaultShell: Shell;
}

export const BLANK_STATE: AppState = {
  settings: DEFAULT_SETTINGS,
  presets: [],
  capture: null,
  shown: null,
  loading: null,
  processes: [],
  recentCommands: [],
  audit: null,
  problems: [],
  defaultShell: "bash",
};

export const SHELLS = ["bash", "zsh", "fish", "powershell", "cmd"] as const;
export type Shell = (typeof SHELLS)[number];

export interface DoctorCheck {
  name: string;
  status: "ok" | "failed" | "skipped";
  detail: string;
}

export interface SessionUpdate extends Update {
  /** The session's clock, for countdowns: it runs on from here while live. */
  now: number;
}

export interface Commands {
  getState(): AppState;
  /** Takes effect on the next request, and is remembered. Gives the settings now in force. */
  updateSettings(patch: Partial<Settings>): Settings;
  /** Begins a new session and shows it. */
  startCapture(): void;
  /** The same, on any free port. The saved port stays. */
  startOnFreePort(): void;
  stopCapture(): void;
  /** Goes on capturing into a new session; when stopped, shows none. */
  clear(): void;
  throttleNext(input: { count: number }): void;
  resetLimits(): void;
  dismissProblem(input: { id: string }): void;
  renewCa(): void;

  /** `null` when that session is no longer the one shown. Call it after a `traffic` event. */
  sync(input: { session: string; cursor: Cursor }): SessionUpdate | null;
  getExchange(input: { id: number; reveal?: boolean }): ExchangeDetail;

  /** These start a capture if none is running. The demo's is offline, and leaves the saved settings alone. */
  runDemo(): void;
  runCommand(input: CommandLine): void;
  openTerminal(input: { folder: string }): void;
  openBrowser(): void;
  getEnvironment(input: { shell: Shell }): string;
  stopCommand(input: { id: number }): void;
  runDoctor(): DoctorCheck[];

  startAudit(input: CommandLine & { scenarios: string[]; thorough: boolean }): void;
  stopAudit(): void;
  listScenarios(): { id: string; title: string }[];

  listSessions(): SessionInfo[];
  /** Shows a stored session, the live one, or that of an audit scenario. A running capture goes on. */
  openSession(input: { id: string }): void;
  renameSession(input: { id: string; name: string }): void;
  deleteSession(input: { id: string }): void;
  compareSessions(input: { before: string; after: string }): Comparison;

  /** These save a preset in the user's folder and select it. */
  createPreset(form: PresetForm): PresetInfo;
  createPresetFromExchange(input: { id: number }): PresetInfo;
}

export type CommandName = keyof Commands;

export type AppEvent =
  /** A listener's first event holds the whole state, and later ones what changed. */
  | { type: "state"; state: Partial<AppState> }
  /** The shown session has news for `sync`. */
  | { type: "traffic" };

/** A file that the engine can write for the user. */
export type Download =
  | { kind: "report"; format: ReportFormat; includeBodies: boolean }
  | { kind: "audit"; format: ReportFormat }
  | { kind: "ca" };

/** How a command's outcome crosses IPC or HTTP. */
export type Reply = { result?: unknown } | { error: string };

/** What the renderer is given. Failures reject with a message that is fit to show. */
export interface Bridge {
  call<Name extends CommandName>(
    name: Name,
    ...input: Parameters<Commands[Name]>
  ): Promise<ReturnType<Commands[Name]>>;
  /** For the life of the page. `onLost` gets the reason when the engine is out of reach, and `null` when it is back. */
  subscribe(listener: (event: AppEvent) => void, onLost: (reason: string | null) => void): void;
  /** Asks where to save. Resolves to the file's name, or `null` when cancelled. */
  save(download: Download): Promise<string | null>;
  /** Opens a HAR file or a session. In the window, also a preset or a Dev Proxy configuration. */
  open(file: File): Promise<void>;
  /** The window only. */
  chooseFolder?(): Promise<string | null>;
  onMenu?(listener: (action: MenuAction) => void): void;
}

/** What the preload script exposes as `window.retryscope`. Each promise gives a `Reply` as JSON text. */
export interface WindowPort {
  call(name: CommandName, input: unknown): Promise<string>;
  save(download: Download): Promise<string>;
  open(file: File): Promise<string>;
  chooseFolder(): Promise<string>;
  subscribe(listener: (event: AppEvent) => void): void;
  onMenu(listener: (action: MenuAction) => void): void;
}
