import { stat } from "node:fs/promises";
import path from "node:path";
import { compilePreset, type CompiledPreset } from "../../core/presets/compile";
import { UserError } from "../../core/user-error";
import { listPresets, loadPreset } from "../presets/load";
import { Pacer } from "../reports/paced";
import type { Session } from "../sessions/session";
import { createSession, isSessionFile, openSession } from "../sessions/store";
import { HarEvents } from "./har-events";
import { readHar } from "./read-har";

/** The headers of all entries are held in memory until they are in order of time. */
const MAX_HAR_MB = 500;
/** The share of an import's time that goes into reading the file. */
const READING_SHARE = 0.8;

export interface OpenOptions {
  /** These come before the other presets, and the first also reads the hosts that none knows. */
  presets?: string[];
  /** Instead of the allowance for a HAR's coarser clock. */
  toleranceMs?: number;
  /** What to call the file, if its path is a temporary one. */
  name?: string;
  /** Where an import's session is stored, instead of the session history. */
  folder?: string;
  onProgress?: (fraction: number) => void;
}

async function presetChooser(chosen: string[]): Promise<(url: string) => CompiledPreset> {
  const fallback = compilePreset((await loadPreset(chosen[0] ?? "generic")).preset);
  const loaded = [...(await Promise.all(chosen.map(loadPreset))), ...(await listPresets()).presets];
  const presets = loaded.map(({ preset }) => compilePreset(preset));
  return (url) => presets.find(({ urls }) => urls.matches(url)) ?? fallback;
}

async function importHar(file: string, name: string, size: number, options: OpenOptions): Promise<Session> {
  const { presets = [], folder, onProgress } = options;
  const har = new HarEvents(await presetChooser(presets));
  let header;
  try {
    if (size > MAX_HAR_MB * 1e6)
      throw new UserError(`it has ${Math.ceil(size / 1e6)} MB, and the limit is ${MAX_HAR_MB} MB`);
    await readHar(file, har, (bytes) => onProgress?.((bytes / size) * READING_SHARE));
    header = har.header(name, options.toleranceMs);
  } catch (error) {
    throw error instanceof UserError ? new UserError(`Cannot read ${name}: ${error.message}`) : error;
  }

  const session = createSession(header, { folder });
  const pacer = new Pacer();
  let appended = 0;
  for (const event of har.events()) {
    session.append(event);
    appended++;
    if (!pacer.due) continue;
    onProgress?.(Math.min(1, READING_SHARE + (appended / har.eventCount) * (1 - READING_SHARE)));
    await pacer.pause();
  }
  await session.close();
  return session;
}

/** Opens a stored session, or judges a HAR file into a new one. */
export async function openTraffic(file: string, options: OpenOptions = {}): Promise<Session> {
  const name = options.name ?? path.basename(file);
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile())
    throw new UserError(
      `Cannot read ${options.name ?? file}: ${stats ? "it is not a file" : "there is no such file"}`,
    );
  return (await isSessionFile(file))
    ? openSession(file, options.onProgress)
    : importHar(file, name, stats.size, options);
}
