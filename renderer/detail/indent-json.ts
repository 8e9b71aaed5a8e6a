/** Past this, nesting is no longer shown, so that the text cannot grow with the square of its depth. */
const DEEPEST = 24;
const TOKEN = /"(?:[^"\\]|\\.?)*"?|[[{]\s*[\]}]|[[\]{},:]|\s+/gs;

/**
 * Only white space changes, so long numbers, repeated keys and a body that was cut short stay as they were sent.
 * jsonc-parser's formatter does the same, but takes many seconds over 250 kB.
 */
export function indentJson(text: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.min(depth, DEEPEST))}`;
  return text.trim().replace(TOKEN, (token, offset: number, whole: string) => {
    if (token === ",") return `,${newLine()}`;
    if (token === ":") return ": ";
    if (token === "{" || token === "[") {
      depth++;
      return token + newLine();
    }
    if (token === "}" || token === "]") {
      depth = Math.max(0, depth - 1);
      return newLine() + token;
    }
    if (token.trim() !== "") return token;
    // Space stays where it parts two values, as in JSON Lines or in text that only looks like JSON.
    const besideSign =
      /[[{,:]/.test(whole.charAt(offset - 1)) || /[\]},:]/.test(whole.charAt(offset + token.length));
    return besideSign ? "" : token;
  });
}
