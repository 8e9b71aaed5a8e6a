import { isObject } from "./config-file";

type Fields = Record<string, unknown>;

/** In these lists the first match counts, so an extension's entries go before those of its base. */
const FIRST_MATCH_LISTS = ["scopes", "offline", "recognise", "waits", "budgets", "delays"];
/** Merging two bodies or two costs would give one that nobody wrote. */
const REPLACED_WHOLE = new Set(["body", "cost", "example", "when", "batch"]);
const BODY_FIELDS = ["body", "text", "base64", "events"];

/** Lays a preset's own fields over those of the preset that it extends. `null` removes a field. */
export function extendPreset(base: Fields, own: Fields): Fields {
  const { aliases: _aliases, description: _description, example, ...inherited } = base;
  // The base's example is not among the URLs of an extension that has its own.
  const merged = merge("urls" in own ? inherited : { ...inherited, example }, own, false);
  for (const name of FIRST_MATCH_LISTS) {
    const [first, rest] = [own[name], base[name]];
    if (Array.isArray(first) && Array.isArray(rest)) merged[name] = first.concat(rest);
  }
  return merged;
}

function merge(base: Fields, own: Fields, anyCase: boolean): Fields {
  const merged = new Map(Object.entries(base));
  if (BODY_FIELDS.some((name) => name in own)) for (const name of BODY_FIELDS) merged.delete(name);
  const spellings = new Map(Object.keys(anyCase ? base : {}).map((name) => [name.toLowerCase(), name]));
  for (const [name, value] of Object.entries(own)) {
    const key = spellings.get(name.toLowerCase()) ?? name;
    const inherited = merged.get(key);
    if (value === null) merged.delete(key);
    else if (isObject(value) && isObject(inherited) && !REPLACED_WHOLE.has(name))
      merged.set(key, merge(inherited, value, name === "headers"));
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}
