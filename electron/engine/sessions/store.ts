import { randomBytes } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import path from "node:path";
import type { SessionInfo } from "../../core/contract";
import { SESSION_FORMAT, SESSION_VERSION, type SessionHeader } from "../../core/session/events";
import { UserError } from "../../core/user-error";
import { readEvents, readHeader } from "./journal-reader";
import { JournalWriter } from "./journal-writer";
import { Session } from "./session";
import {
  JOURNAL_EXTENSION,
  labelFileOf,
  readLabel,
  sessionFile,
  sessionIdOf,
  sessionsFolder,
  updateLabel,
} from "./session-files";

export { isSessionFile } from "./journal-reader";
export { sessionFile };

export interface NewSessionOptions {
  keepBodies?: boolean;
  /** Instead of the session history. */
  folder?: string;
  onSaveError?: (message: string) => void;
}

export function createSession(
  facts: Omit<SessionHeader, "format" | "version">,
  options: NewSessionOptions = {},
): Session {
  const header: SessionHeader = { format: SESSION_FORMAT, version: SESSION_VERSION, ...facts };
  const id = `${new Date().toISOString().slice(0, 19).replaceAll(":", "-")}-${randomBytes(3).toString("hex")}`;
  const file = path.join(options.folder ?? sessionsFolder(), id + JOURNAL_EXTENSION);
  const writer = new JournalWriter(file, (reason) =>
    options.onSaveError?.(
      `This session is not being saved (${reason}). The capture goes on, and every report but HAR still works.`,
    ),
  );
  writer.append(JSON.stringify(header));
  return new Session(file, header, writer, options.keepBodies);
}

export async function openSession(file: string, onProgress?: (fraction: number) => void): Promise<Session> {
  const session = new Session(file, await readHeader(file));
  const { size } = await stat(file);
  for await (const events of readEvents(file)) {
    for (const { event, offset } of events) session.replay(event, offset);
    onProgress?.((events.at(-1)?.offset ?? size) / size);
  }
  return session;
}

/** Newest first. One that cannot be opened is listed too, so that it can be deleted. */
export async function listSessions(): Promise<SessionInfo[]> {
  const names = await readdir(sessionsFolder()).catch(() => []);
  const sessions: SessionInfo[] = [];
  for (const name of names.filter((name) => name.endsWith(JOURNAL_EXTENSION))) {
    const info = await describeSession(path.join(sessionsFolder(), name));
    if (info) sessions.push(info);
  }
  return sessions.sort((a, b) => b.startedAt - a.startedAt);
}

/** `undefined` when the file is gone. */
export async function describeSession(file: string): Promise<SessionInfo | undefined> {
  const [stats, header, label] = await Promise.all([
    stat(file).catch(() => undefined),
    readHeader(file).catch(() => undefined),
    readLabel(file),
  ]);
  const id = sessionIdOf(file);
  const presets = header?.settings.presets ?? [];
  const name =
    label.name ?? header?.title ?? (presets.map((preset) => path.basename(preset)).join(", ") || id);
  return (
    stats && {
      id,
      name,
      startedAt: header?.startedAt ?? stats.mtimeMs,
      bytes: stats.size,
      presets,
      summary: label.summary,
    }
  );
}

export async function renameSession(id: string, name: string): Promise<void> {
  if (name.trim() === "") throw new UserError("A session needs a name.");
  if (!(await describeSession(sessionFile(id)))) throw new UserError(`There is no session ${id}.`);
  await updateLabel(sessionFile(id), { name: name.trim() });
}

export async function deleteSession(id: string): Promise<void> {
  const file = sessionFile(id);
  await Promise.all([rm(file, { force: true }), rm(labelFileOf(file), { force: true })]);
}
