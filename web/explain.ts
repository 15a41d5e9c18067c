// The explanations of diagnostic codes. They are docs/errors.md, which is loaded on first use to keep downloads small.
import { download } from "./download.js";

/** `prose` is one paragraph, in which backticks mark code. `code` is a whole program, in two files for E0205. */
export type Passage = { kind: "prose" | "code"; text: string };

export interface Explanation {
  /** Such as `E0301`. */
  code: string;
  title: string;
  /** What the code means and why, a wrong program, how to mend it, and the mended one. E0999 has no programs. */
  passages: Passage[];
}

const SECTION = /^## (\w+): (.+)\n([\s\S]*?)(?=^## |$(?![\s\S]))/gm;
const PASSAGE = /^```\w*\n([\s\S]*?)^```$|(?:^.+\n?)+/gm;

/** Splits Markdown that has only paragraphs and fenced code. */
export function readPassages(markdown: string): Passage[] {
  return Array.from(markdown.matchAll(PASSAGE), ([whole, code]) =>
    code === undefined ? { kind: "prose", text: whole.trim().replaceAll("\n", " ") } : { kind: "code", text: code },
  );
}

/** Reads the text of errors.md, for a page that carries it and so has nothing to load. */
export function readExplanations(markdown: string): Explanation[] {
  return Array.from(markdown.matchAll(SECTION), ([, code = "", title = "", body = ""]) => ({
    code,
    title,
    passages: readPassages(body),
  }));
}

async function loadText(url: URL): Promise<string> {
  if (url.protocol === "file:") return process.getBuiltinModule("fs").readFileSync(url, "utf8");
  return (await download(url)).text();
}

let explanations: Explanation[] | undefined;

/**
 * Explains a diagnostic's code to a beginner, or gives null if there is no such code. This is a function of its own,
 * and not `compiler.explain`: it needs no compiler, and works on any thread. The first call loads the file `errors.md`
 * from beside this module, and rejects if it cannot; a later call tries again.
 */
export async function explain(code: string): Promise<Explanation | null> {
  explanations ??= readExplanations(await loadText(new URL("./errors.md", import.meta.url)));
  return explanations.find((explanation) => explanation.code === code.toUpperCase()) ?? null;
}
