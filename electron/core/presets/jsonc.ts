import {
  findNodeAtLocation,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { UserError } from "../user-error";

export const MAX_DEPTH = 64;
const OPTIONS = { allowTrailingComma: true };

export type FieldPath = readonly PropertyKey[];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A file of JSON with comments and trailing commas, which can say on which line a field is. */
export class JsoncFile {
  readonly name: string;
  readonly value: Record<string, unknown>;
  readonly #text: string;

  constructor(name: string, text: string) {
    this.name = name;
    this.#text = text;
    this.#refuseDeepNesting();
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, OPTIONS);
    if (value === undefined && text.trim() === "") throw new UserError(`${name}: the file is empty`);
    const [first] = errors;
    if (first) throw new UserError(`${this.#place(first.offset)}: not valid JSON: ${inWords(first)}`);
    if (!isObject(value)) throw new UserError(`${name}:1: expected a JSON object, in { and }`);
    this.value = value;
  }

  /** `file:line: field: message`. A missing field is placed at the nearest parent that is there. */
  describe(path: FieldPath, message: string): string {
    const root = parseTree(this.#text, [], OPTIONS);
    const keys = path.filter((key) => typeof key !== "symbol");
    let node = root;
    for (const key of keys) {
      const child = node && findNodeAtLocation(node, [key]);
      if (!child) break;
      node = child;
    }
    const field = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    return `${this.#place(node?.offset ?? 0)}: ${field === "" ? "" : `${field.slice(1)}: `}${message}`;
  }

  #place(offset: number): string {
    return `${this.name}:${this.#text.slice(0, offset).split(/\r\n?|\n/).length}`;
  }

  /** The parser and the schema both recurse, so this comes before them. */
  #refuseDeepNesting(): void {
    let depth = 0;
    const enter = (offset: number): void => {
      if (++depth > MAX_DEPTH)
        throw new UserError(`${this.#place(offset)}: nested more than ${MAX_DEPTH} levels deep`);
    };
    const leave = (): void => void depth--;
    visit(this.#text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  }
}

function inWords({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
}
