// An example in someone's docs, as both <affine-example> and `affinescript docs` read it. docs/embedding.md gives the
// format. Options can be written in a comment because that is all that every Markdown tool passes on.
import { scan } from "./scan.js";

export const LANGUAGE_CLASSES = ["language-affine", "language-affinescript"];
export const OPTION_NAMES = ["readonly", "autorun", "fails", "ignore", "name", "extends", "stdin"];

export interface Example {
  /** An option that takes no value has the empty one. */
  options: Map<string, string>;
  /** The program, without the line of options. Unless it is empty, it ends with a line break. */
  code: string;
  /** How many lines of the text come before `code`. */
  skippedLines: number;
}

/** A comment such as `// out: TEXT`. Lines count from 1. */
export interface Mark {
  kind: string;
  text: string;
  line: number;
}

const OPTIONS_LINE = /^\/\/ example:(.*)\n/;
const MARK = /^\/\/ (?:(out|err|stdin|exit|panic|error|warning|exports):(?: (.*))?|(hidden) *)$/;

export function countLineBreaks(text: string): number {
  return text.split("\n").length - 1;
}

function withoutMargin(text: string): string {
  const margins = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const width = margins.reduce((least, margin) => Math.min(least, margin.length), text.length);
  return text.replace(new RegExp(`^[ \\t]{0,${width}}`, "gm"), "");
}

/** `attribute` gives those of the <affine-example> around the text, which come before the options in the text. */
export function readExample(text: string, attribute: (name: string) => string | null | undefined): Example {
  const blankLines = /^\s*\n/.exec(text)?.[0] ?? "";
  // A stated line of output may end in spaces, also on the last line.
  const whole = withoutMargin(`${text.slice(blankLines.length)}\n`).replace(/(?<=\n)\s+$/, "");
  const [optionsLine = "", words = ""] = OPTIONS_LINE.exec(whole) ?? [];
  const options = new Map<string, string>();
  for (const [, name = "", value = ""] of words.matchAll(/([^\s=]+)(?:=(\S*))?/g)) options.set(name, value);
  for (const name of OPTION_NAMES) {
    const value = attribute(name);
    if (typeof value === "string") options.set(name, value);
  }
  return { options, code: whole.slice(optionsLine.length), skippedLines: countLineBreaks(blankLines + optionsLine) };
}

export function marksIn(code: string): Mark[] {
  let line = 1;
  let counted = 0;
  return scan(code).flatMap(({ kind, from, to }) => {
    const found = kind === "comment" && MARK.exec(code.slice(from, to));
    if (!found) return [];
    line += countLineBreaks(code.slice(counted, from));
    counted = from;
    return [{ kind: found[1] ?? "hidden", text: found[2] ?? "", line }];
  });
}

/** The lines that the marks of one kind state. */
export function statedText(marks: Mark[], kind: "out" | "err" | "stdin"): string {
  return marks.map((mark) => (mark.kind === kind ? `${mark.text}\n` : "")).join("");
}

export function isMeantToFail({ options }: Example, marks: Mark[]): boolean {
  return options.has("fails") || marks.some(({ kind }) => kind === "error" || kind === "panic");
}

/** The `stdin` option comes first, and is taken to end its last line. */
export function inputOf(option: string, marks: Mark[]): string {
  return option.replace(/[^\n]$/, "$&\n") + statedText(marks, "stdin");
}

/**
 * The examples whose code makes up the program of the last one: those that it extends, and then itself. A name means
 * the nearest earlier example that has it, so there can be no cycle.
 */
export function lineageOf<T extends Example>(examples: T[]): T[] {
  const last = examples.at(-1);
  const base = last?.options.get("extends");
  if (!last || base === undefined) return examples.slice(-1);
  const index = examples.slice(0, -1).findLastIndex(({ options }) => options.get("name") === base);
  if (index < 0) throw new Error(`no earlier example has the name \`${base}\`, which this one extends`);
  return [...lineageOf(examples.slice(0, index + 1)), last];
}
