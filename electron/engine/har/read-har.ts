import { createReadStream } from "node:fs";
import { JSONParser } from "@streamparser/json";
import { messageOf, UserError } from "../../core/user-error";

/** Each takes a millisecond or two to parse, and the event loop runs between them. */
const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

export interface HarReader {
  creator(name: unknown): void;
  entry(value: unknown, place: string): void;
  /** The log's `_retryscope` field. */
  ownLog(value: unknown): void;
}

async function lineAndColumn(file: string, offset: number): Promise<string> {
  let [line, lineStart, read] = [1, 0, 0];
  for await (const chunk of createReadStream(file, { end: offset }) as AsyncIterable<Buffer>) {
    for (
      let at = chunk.indexOf(NEWLINE);
      at >= 0 && read + at < offset;
      at = chunk.indexOf(NEWLINE, at + 1)
    ) {
      line++;
      lineStart = read + at + 1;
    }
    read += chunk.length;
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}

/** A stray byte takes the next ones with it, and when that is a closing quote the JSON breaks a little later. */
async function isUtf8Before(file: string, offset: number): Promise<boolean> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of createReadStream(file, { end: offset }) as AsyncIterable<Buffer>)
      decoder.decode(chunk, { stream: true });
    return true;
  } catch {
    return false;
  }
}

function checkStart(chunk: Buffer): void {
  const start = chunk.toString("hex", 0, 2);
  if (start === "fffe" || start === "feff")
    throw new UserError("it is saved as UTF-16; a HAR file must be UTF-8");
  if (start === "1f8b" || start === "504b") throw new UserError("it is compressed; unpack it first");
}

/** Streams a HAR file, so that only one entry's bodies are in memory at a time. */
export async function readHar(
  file: string,
  reader: HarReader,
  onRead: (bytes: number) => void,
): Promise<void> {
  const parser = new JSONParser({
    paths: ["$.log.creator.name", "$.log.entries.*", "$.log._retryscope"],
    keepStack: false,
    // Without it, a body is built character by character, in many times its own size.
    stringBufferSize: CHUNK_BYTES,
  });
  let [bytes, entries, tokenOffset] = [0, 0, 0];
  let [hasLog, hasEntries] = [false, false];
  parser.onToken = ({ offset, value }) => {
    tokenOffset = offset;
    hasLog ||= value === "log";
    hasEntries ||= hasLog && value === "entries";
  };
  parser.onValue = ({ value, key, stack }) => {
    if (stack.at(-1)?.key === "entries") reader.entry(value, `log.entries[${entries++}]`);
    else if (key === "name") reader.creator(value);
    else reader.ownLog(value);
  };
  const syntaxError = async (problem: string, offset: number): Promise<UserError> => {
    const after = entries > 0 ? `, after log.entries[${entries - 1}]` : "";
    return new UserError(`${problem} at ${await lineAndColumn(file, offset)}${after}`);
  };

  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    if (bytes === 0) checkStart(chunk);
    try {
      parser.write(chunk);
    } catch (error) {
      if (error instanceof UserError) throw error;
      const offset = Number(/absolute position "(\d+)"/.exec(messageOf(error))?.[1] ?? tokenOffset);
      throw await syntaxError(
        (await isUtf8Before(file, offset)) ? "invalid JSON" : "text that is not UTF-8",
        offset,
      );
    }
    onRead((bytes += chunk.length));
  }
  if (bytes === 0) throw new UserError("it is empty");
  if (!parser.isEnded) throw await syntaxError("it is cut short", bytes);
  if (!hasEntries) throw new UserError("it has no log.entries, so it is neither a HAR file nor a session");
}
