import { printable } from "./wording";

/** HTML or XML that is safe to write out as it is. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

function write(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (part === false || part === undefined) return "";
  if (typeof part === "object") return part.map(write).join("");
  return printable(String(part)).replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);
}

/** A template whose values are all escaped, unless they are `Markup` themselves. */
export function markup(pieces: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(pieces.reduce((text, piece, index) => text + write(parts[index - 1]) + piece));
}
