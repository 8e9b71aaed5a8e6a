import type { FieldPath } from "./config-file";
import type { Preset, WaitFormat, WaitSignal } from "./schema";

/** The template that states a wait in each format. */
export const WAIT_TEMPLATES: Record<WaitFormat, string> = {
  "retry-after": "{{retryAfter}}",
  seconds: "{{wait}}",
  milliseconds: "{{wait.ms}}",
  duration: "{{wait.duration}}",
  epoch: "{{wait.epoch}}",
  rfc3339: "{{wait.iso}}",
};

const FORMATS = new Map<string, WaitFormat>([
  ...Object.entries(WAIT_TEMPLATES).map(([format, template]) => [template, format as WaitFormat] as const),
  ["{{wait.decimal}}", "seconds"],
  ["{{wait.epochDecimal}}", "epoch"],
  ["{{wait.date}}", "retry-after"],
]);

export function* stringsIn(
  value: unknown,
  path: FieldPath = [],
): Generator<{ path: FieldPath; text: string }> {
  if (typeof value === "string") yield { path, text: value };
  else if (typeof value === "object" && value !== null)
    for (const [key, child] of Object.entries(value))
      yield* stringsIn(child, [...path, Array.isArray(value) ? Number(key) : key]);
}

/** `waits`, and after them the header or body field of each fault that states its wait somewhere else. */
export function withStatedWaits({ faults, waits }: Preset): WaitSignal[] {
  const placeOf = ({ header, bodyField }: WaitSignal): string => header?.toLowerCase() ?? `.${bodyField}`;
  const all = [...waits];
  const places = new Set(waits.map(placeOf));
  for (const { headers, body } of Object.values(faults)) {
    const stated = [...stringsIn({ header: headers, bodyField: body })].flatMap(
      ({ path: [kind, ...field], text }) => {
        const format = FORMATS.get(text.replace("{{#", "{{"));
        return format ? [{ [String(kind)]: field.join("."), format }] : [];
      },
    );
    const [first] = stated;
    if (!first || stated.some((signal) => places.has(placeOf(signal)))) continue;
    all.push(first);
    places.add(placeOf(first));
  }
  return all;
}
