export type TextTest = (lowerCaseText: string) => boolean;

/** `*` is any run of characters. Each piece is searched for once, so no pattern can make matching slow. */
export function compileGlob(glob: string): TextTest {
  const [first = "", ...middle] = glob.toLowerCase().split("*");
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let position = first.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, position);
      if (found < 0) return false;
      position = found + piece.length;
    }
    return text.length - last.length >= position && text.endsWith(last);
  };
}
