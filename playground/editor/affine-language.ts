// Colours and indents AffineScript. It only guesses at tokens for display; the compiler decides what they mean.
import { StreamLanguage, type StringStream } from "@codemirror/language";
import * as scanner from "../../web/scan.js";
import { kindOfWord } from "../../web/word-kind.js";

function atStart({ source }: RegExp): RegExp {
  return new RegExp(`^(?:${source})`, "u");
}

const NAME = atStart(scanner.WORD);
const NUMBER = atStart(scanner.NUMBER);
const CHARACTER = atStart(scanner.CHARACTER);
const STRING_TEXT = /^(?:[^"\\$]|\\.?|\$(?!\{))+/;
const WORD_STYLES = { keyword: "keyword", type: "typeName", function: "variableName.function" };

type Nesting = "bracket" | "comment" | "string" | "interpolation";

interface State {
  /** What is open at this point, innermost last. */
  open: Nesting[];
}

function commentToken(stream: StringStream, { open }: State): string {
  if (stream.match("/*")) open.push("comment");
  else if (stream.match("*/")) open.pop();
  else if (!stream.match(/^[^*/]+/)) stream.next();
  return "comment";
}

function stringToken(stream: StringStream, { open }: State): string {
  if (stream.match("${")) {
    open.push("interpolation");
    return "escape";
  }
  if (stream.eat('"')) open.pop();
  else stream.match(STRING_TEXT);
  return "string";
}

function wordStyle(stream: StringStream): string | null {
  const kind = kindOfWord(stream.string, stream.start, stream.pos);
  return kind && WORD_STYLES[kind];
}

function punctuationToken(stream: StringStream, { open }: State): string | null {
  const character = stream.next() ?? "";
  if (character === '"') {
    open.push("string");
    return "string";
  }
  if ("([{".includes(character)) open.push("bracket");
  if (character === "}" || (")]".includes(character) && open.at(-1) === "bracket")) {
    return open.pop() === "interpolation" ? "escape" : null;
  }
  return null;
}

function token(stream: StringStream, state: State): string | null {
  if (state.open.at(-1) === "string") return stringToken(stream, state);
  if (state.open.at(-1) === "comment" || stream.match("/*", false)) return commentToken(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(NUMBER)) return "number";
  if (stream.match(CHARACTER)) return "string";
  if (stream.match(NAME)) return wordStyle(stream);
  return punctuationToken(stream, state);
}

export const affineLanguage = StreamLanguage.define<State>({
  name: "affinescript",
  startState: () => ({ open: [] }),
  copyState: ({ open }) => ({ open: [...open] }),
  token,
  indent({ open }, textAfter, { unit }) {
    if (open.some((nesting) => nesting !== "bracket")) return null;
    return Math.max(0, open.length - (/^\s*[)\]}]/.test(textAfter) ? 1 : 0)) * unit;
  },
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[)\]}]$/ },
});
