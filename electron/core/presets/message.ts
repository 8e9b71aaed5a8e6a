import type { RawHeaders } from "../session/events";
import { indexHeaders } from "../session/headers";

/** A request or response as presets look at it. Nothing is indexed, decoded or parsed until something asks. */
export class Message {
  readonly headers: RawHeaders;
  readonly #readBody: (() => string) | undefined;
  #index: Map<string, string> | undefined;
  #text: string | undefined;
  #lowerCaseText: string | undefined;
  #json: unknown;

  constructor(headers: RawHeaders, readBody?: () => string) {
    this.headers = headers;
    this.#readBody = readBody;
  }

  header(lowerCaseName: string): string | undefined {
    return (this.#index ??= indexHeaders(this.headers)).get(lowerCaseName);
  }

  get text(): string {
    return (this.#text ??= this.#readBody?.() ?? "");
  }

  contains(lowerCaseText: string): boolean {
    return (this.#lowerCaseText ??= this.text.toLowerCase()).includes(lowerCaseText);
  }

  /** The value at a path in a JSON body; `*` takes the first element that has the rest of the path. */
  field(path: readonly string[]): unknown {
    if (this.#json === undefined) this.#json = parseJson(this.text);
    return pick(this.#json, path);
  }

  /** A field as text, if it is a string, number or boolean. */
  fieldText(path: readonly string[]): string | undefined {
    const value = this.field(path);
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    return typeof value === "string" ? value : undefined;
  }
}

/** Bodies are not ours to vouch for: one that is not JSON just has no fields. */
export function parseJson(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return null;
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function pick(value: unknown, path: readonly string[], depth = 0): unknown {
  const step = path[depth];
  if (step === undefined) return value;
  if (typeof value !== "object" || value === null) return undefined;
  if (step !== "*")
    return Object.hasOwn(value, step) ? pick(Reflect.get(value, step), path, depth + 1) : undefined;
  return Object.values(value)
    .map((element) => pick(element, path, depth + 1))
    .find((found) => found !== undefined);
}

export class SeenResponse extends Message {
  readonly status: number;

  constructor(status: number, headers: RawHeaders, readBody?: () => string) {
    super(headers, readBody);
    this.status = status;
  }
}
