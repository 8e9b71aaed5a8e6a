import { UserError } from "../user-error";

export type FieldPath = readonly (string | number)[];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What a preset or configuration file holds, able to say where in the file a field is. */
export class ConfigFile {
  readonly name: string;
  readonly value: Record<string, unknown>;
  readonly #lineOf: (path: FieldPath) => number | undefined;

  constructor(
    name: string,
    value: unknown,
    lineOf: (path: FieldPath) => number | undefined = () => undefined,
  ) {
    if (value === undefined || value === null) throw new UserError(`${name}: the file is empty`);
    if (!isObject(value)) throw new UserError(`${name}: expected an object of fields`);
    this.name = name;
    this.value = value;
    this.#lineOf = lineOf;
  }

  /** `file:line: field: message`. A missing field is placed at the nearest parent that is there. */
  describe(path: FieldPath, message: string): string {
    let line: number | undefined;
    for (let length = path.length; line === undefined && length >= 0; length--)
      line = this.#lineOf(path.slice(0, length));
    const field = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    return [line ? `${this.name}:${line}` : this.name, field.slice(1), message].filter(Boolean).join(": ");
  }
}
