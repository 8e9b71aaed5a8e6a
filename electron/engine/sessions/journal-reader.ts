import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { parseJson } from "../../core/presets/message";
import { eventSchema, headerSchema } from "../../core/session/event-schema";
import {
  SESSION_FORMAT,
  SESSION_VERSION,
  type SessionEvent,
  type SessionHeader,
} from "../../core/session/events";
import { messageOf, UserError } from "../../core/user-error";

const LONGEST_LINE = 16 * 1024 * 1024;
const NEWLINE = 0x0a;
/** About 4 ms of work, which a running capture can spare. */
const REPLAY_BLOCK_BYTES = 256 * 1024;

export interface Line {
  text: string;
  offset: number;
  /** The file ends in the middle of it. */
  torn?: true;
}

/** A block's worth at a time, with a turn of the event loop between blocks. */
export async function* readLines(file: string, start = 0, highWaterMark = 16 * 1024): AsyncGenerator<Line[]> {
  let pending: Buffer = Buffer.alloc(0);
  let offset = start;
  try {
    for await (const block of createReadStream(file, { start, highWaterMark }) as AsyncIterable<Buffer>) {
      const lines: Line[] = [];
      let searchFrom = pending.length;
      let lineStart = 0;
      pending = Buffer.concat([pending, block]);
      for (let end; (end = pending.indexOf(NEWLINE, searchFrom)) >= 0; searchFrom = lineStart = end + 1) {
        lines.push({ text: pending.toString("utf8", lineStart, end), offset: offset + lineStart });
      }
      offset += lineStart;
      pending = pending.subarray(lineStart);
      if (pending.length > LONGEST_LINE) throw new Error("it has a line of more than 16 MB");
      if (lines.length > 0) yield lines;
    }
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
  if (pending.length > 0) yield [{ text: pending.toString(), offset, torn: true }];
}

export async function readEventAt(file: string, offset: number): Promise<SessionEvent | undefined> {
  for await (const [line] of readLines(file, offset)) return parseEvent(line!.text);
  return undefined;
}

function parseEvent(text: string): SessionEvent | undefined {
  return eventSchema.safeParse(parseJson(text)).data;
}

export async function isSessionFile(file: string): Promise<boolean> {
  try {
    const handle = await open(file);
    const { buffer } = await handle.read(Buffer.alloc(64)).finally(() => handle.close());
    return buffer.includes(`"${SESSION_FORMAT}"`);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

export async function readHeader(file: string): Promise<SessionHeader> {
  for await (const [line] of readLines(file)) {
    const value = parseJson(line!.text.trim());
    const version = headerSchema.pick({ format: true, version: true }).safeParse(value).data?.version ?? 0;
    if (version > SESSION_VERSION) {
      throw new UserError(
        `${file} is in session format ${version}, and this Retryscope reads up to format ${SESSION_VERSION}. Update Retryscope to open it.`,
      );
    }
    const header = headerSchema.safeParse(value);
    if (header.success) return header.data;
    break;
  }
  throw new UserError(`${file} is not a Retryscope session: line 1 is not a session header.`);
}

/** The events after the header. A last line that a crash cut short is left out. */
export async function* readEvents(file: string): AsyncGenerator<{ event: SessionEvent; offset: number }[]> {
  let lineNumber = 0;
  let requests = 0;
  for await (const lines of readLines(file, 0, REPLAY_BLOCK_BYTES)) {
    const events = [];
    for (const { text, offset, torn } of lines) {
      if (++lineNumber === 1 || text.trim() === "") continue;
      const event = parseEvent(text);
      if (!event && torn) break;
      const inOrder =
        event &&
        (!("id" in event) || (event.type === "request" ? event.id === requests++ : event.id < requests));
      if (!inOrder)
        throw new UserError(`${file} is damaged: line ${lineNumber} is not the next event of a session.`);
      events.push({ event, offset });
    }
    yield events;
  }
}
