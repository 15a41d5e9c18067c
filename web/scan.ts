// Finds the comments, strings, numbers and words of a text, for pages that have not loaded the compiler. It only
// guesses: the compiler decides what a program means.

export interface Piece {
  kind: "comment" | "string" | "escape" | "number" | "word";
  from: number;
  to: number;
}

// The editor's tokeniser has to stop and resume at any line, so it shares only these.
export const NUMBER = /0[xbo]\w*|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][+-]?\d+)?/u;
export const CHARACTER = /'(?:[^'\\\n]|\\u\{\w*\}|\\.)'/u;
export const WORD = /[\p{XID_Start}_]\p{XID_Continue}*/u;

const CODE_GROUPS = [/\/\/.*/, NUMBER, CHARACTER, WORD].map(({ source }) => `(${source})`);
const CODE = new RegExp(`${CODE_GROUPS.join("|")}|/\\*|["{}]`, "gu");
// In the order of that pattern's groups.
const CODE_KINDS = ["comment", "number", "string", "word"] as const;
const IN_COMMENT = /\/\*|\*\//g;
const IN_STRING = /\\.|"|\$\{/gs;

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function endOfComment(text: string, from: number): number {
  let end = from;
  for (let depth = 1; depth > 0; end = IN_COMMENT.lastIndex) {
    const found = find(IN_COMMENT, text, end);
    if (!found) return text.length;
    depth += found[0] === "/*" ? 1 : -1;
  }
  return end;
}

// A string's text ends after its closing quote, or before an interpolation. One that is never closed has none, so that
// the comments after it are still found.
function endOfStringText(text: string, from: number): { end: number; interpolates: boolean } {
  let found = find(IN_STRING, text, from);
  while (found?.[0].startsWith("\\")) found = IN_STRING.exec(text);
  const interpolates = !!found && found[0] !== '"';
  return { end: found ? found.index + (interpolates ? 0 : 1) : from, interpolates };
}

/** The pieces come in order, and leave out punctuation and white space. */
export function scan(text: string): Piece[] {
  const pieces: Piece[] = [];
  // For each open brace, whether it began an interpolation.
  const braces: boolean[] = [];
  let offset = 0;
  const add = (kind: Piece["kind"], from: number, to: number) => {
    if (from < to) pieces.push({ kind, from, to });
    offset = to;
  };
  const addStringText = (from: number) => {
    const { end, interpolates } = endOfStringText(text, offset);
    add("string", from, end);
    if (!interpolates) return;
    add("escape", end, end + 2);
    braces.push(true);
  };
  for (let found = find(CODE, text, 0); found; found = find(CODE, text, offset)) {
    const { 0: spelling, index: from } = found;
    const kind = CODE_KINDS[found.indexOf(spelling, 1) - 1];
    offset = from + spelling.length;
    if (kind) add(kind, from, offset);
    else if (spelling === "/*") add("comment", from, endOfComment(text, offset));
    else if (spelling === '"') addStringText(from);
    else if (spelling === "{") braces.push(false);
    else if (braces.pop()) {
      add("escape", from, offset);
      addStringText(offset);
    }
  }
  return pieces;
}
