import { shellWord } from "./repeat";

const SECRET_NAME = String.raw`[\w-]{0,40}(?:key|token|secret|passw(?:or)?d|signature|\bsig|credential|authorization|cookie)[\w-]{0,40}`;

/** Each keeps its first group and loses the rest. */
const SECRETS = [
  new RegExp(String.raw`(\b${SECRET_NAME}:\s*)[^'"\n]+`, "gi"),
  new RegExp(
    String.raw`((?:\b${SECRET_NAME}(?:=|["']?\s*[:=]\s*)|--${SECRET_NAME}\s+)["']?)[^\s'"&*]+`,
    "gi",
  ),
  /((?:^|\s)(?:-u|--user|-b|--oauth2-bearer)[ =]?["']?)[^\s'"]*[:=][^\s'"]*/g,
  /(:\/\/)[^\s/@]+(?=@)/g,
  /(\b[Bb]earer\s+)[^\s'"]+/g,
  // Keys that announce themselves: a short prefix, then a long run with a digit in it.
  /(\b[a-z]{2,10}[-_])(?=[\w-]{0,80}\d)[\w-]*[A-Za-z\d]{20}[\w-]*/g,
];

/** A command as reports show it: quoted for a shell, and without what looks like a credential. */
export function commandTitle(command: readonly string[] | string): string {
  const line = typeof command === "string" ? command : command.map(shellWord).join(" ");
  return SECRETS.reduce((text, secret) => text.replace(secret, "$1***"), line.slice(0, 4000));
}
