import type { Preset } from "../presets/schema";
import { shellWord } from "./repeat";

const MAX_LENGTH = 4000;
const HIDDEN = "***";

const NAME = String.raw`[\w-]{0,40}(?:key|token(?!s)|secret|passw(?:or)?d|signature|\bsig|credential|auth(?:orization)?\b|cookie|bearer)[\w-]{0,40}`;
/** Options whose next word is a secret; the short ones are curl's, and only where a pair follows. */
const OPTION = String.raw`(?:--${NAME}|(?:-u|--user|-b)(?=[\s=]+["']?[^\s'"]*[:=]))`;
const VALUE = String.raw`(?:"[^"]*"|'[^']*'|[^\s'"&,;)}]+)`;

/** Each keeps its first group and loses the rest. */
const SECRETS = [
  new RegExp(String.raw`((?:^|["'])${NAME}:\s*)[^\s'"][^'"\n]*`, "gi"),
  new RegExp(String.raw`((?:^|\s)${OPTION}[\s=]+)${VALUE}`, "gi"),
  new RegExp(String.raw`(\b${NAME}["']?\s*[:=]\s*)${VALUE}`, "gi"),
  /(:\/\/)[^\s/@]+(?=@)/g,
  /(\b[Bb]earer\s+)[^\s'"]+/g,
  // Keys that announce themselves: a short prefix, then a long run with a digit in it.
  /(\b[a-z]{2,10}[-_])(?=[\w-]{0,80}\d)[\w-]{0,80}[A-Za-z\d]{20}[\w-]*/g,
  // A random token as a step of a URL's path, as webhooks have.
  /([/:])(?<=:\/\/[^\s'"]{1,200})(?=(?:[a-z\d_-]{0,80}[A-Z]){5})[\w-]{24,}/g,
];

const STARTS_WITH_OPTION = new RegExp(String.raw`^${OPTION}\s`, "i");

function masked(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${HIDDEN}`), text.slice(0, MAX_LENGTH));
}

function withoutCredentials(command: readonly string[] | string): string {
  if (typeof command === "string") return masked(command);
  const words = command.map((word, index) => {
    const isValue =
      !word.startsWith("-") && STARTS_WITH_OPTION.test(`${command[index - 1]} ${word.slice(0, MAX_LENGTH)}`);
    return shellWord(isValue ? HIDDEN : masked(word));
  });
  return words.join(" ").slice(0, MAX_LENGTH);
}

function withoutSecretPaths(title: string, presets: readonly Preset[]): string {
  return presets
    .flatMap(({ secretPaths }) => secretPaths)
    .reduce((rest, path) => {
      const [start = ""] = path.split("{secret}", 1);
      const steps = start.replace(/[^\w/*]/g, "\\$&").replaceAll("*", String.raw`[^\s/]+`);
      return rest.replace(new RegExp(String.raw`(${steps})[^\s'"?]+`, "gi"), `$1${HIDDEN}`);
    }, title);
}

/**
 * A command as reports show it: quoted for a shell, without what looks like a credential, and without the tokens that
 * these presets mark in paths, whatever they look like.
 */
export function commandTitle(command: readonly string[] | string, presets: readonly Preset[] = []): string {
  return withoutSecretPaths(withoutCredentials(command), presets);
}
