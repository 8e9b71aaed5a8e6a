import {
  findNodeAtLocation,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { formatCount } from "../format";
import { UserError } from "../user-error";
import { ConfigFile } from "./config-file";

const MAX_DEPTH = 64;
const MOST_VALUES = 100_000;
const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** Reads JSON with comments and trailing commas. */
export function parseJsonc(name: string, text: string): ConfigFile {
  refuseExcess(name, text);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, OPTIONS);
  const [first] = errors;
  if (first) throw new UserError(`${name}:${lineAt(text, first.offset)}: not valid JSON: ${inWords(first)}`);

  let root: Node | undefined;
  return new ConfigFile(name, value, (path) => {
    root ??= parseTree(text, [], OPTIONS);
    const node = root && findNodeAtLocation(root, [...path]);
    return node && lineAt(text, node.offset);
  });
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** The parser and the schema both recurse, and take their time over each value, so this comes before them. */
function refuseExcess(name: string, text: string): void {
  let depth = 0;
  let values = 0;
  const count = (): void => {
    if (++values > MOST_VALUES) throw new UserError(`${name}: more than ${formatCount(MOST_VALUES)} values`);
  };
  const enter = (offset: number): void => {
    count();
    if (++depth > MAX_DEPTH)
      throw new UserError(`${name}:${lineAt(text, offset)}: nested more than ${MAX_DEPTH} levels deep`);
  };
  const leave = (): number => depth--;
  visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onLiteralValue: count,
  });
}

function inWords({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
}
