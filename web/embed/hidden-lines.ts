// Set-up lines, which end in `// hidden`.
import { marksIn } from "../example.js";

/** The hidden lines at either end of an example stay out of its editor. Those in between are part of `body`. */
export interface Parts {
  before: string;
  body: string;
  after: string;
}

function linesOf(code: string): { text: string; isHidden: boolean }[] {
  const marks = code.includes("// hidden") ? marksIn(code) : [];
  const hidden = new Set(marks.filter(({ kind }) => kind === "hidden").map(({ line }) => line));
  return code.split("\n").map((text, index) => ({ text, isHidden: hidden.has(index + 1) }));
}

export function splitParts(code: string): Parts {
  const lines = linesOf(code).slice(0, -1);
  const isShown = lines.map(({ text, isHidden }) => !isHidden && text.trim() !== "");
  const join = (from: number, to?: number) =>
    lines
      .slice(from, to)
      .map(({ text }) => `${text}\n`)
      .join("");
  const first = Math.max(0, isShown.indexOf(true));
  const end = isShown.lastIndexOf(true) + 1;
  return { before: join(0, first), body: join(first, end).slice(0, -1), after: join(end) };
}

export function withoutHiddenLines(body: string): string {
  return linesOf(body)
    .flatMap(({ text, isHidden }) => (isHidden ? [] : [text]))
    .join("\n");
}
