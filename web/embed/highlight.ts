// Chooses a colour for each piece of an example.
import { type Piece, scan } from "../scan.js";
import { make } from "./dom.js";

// The build takes these from compiler/syntax/tokens.h.
declare const RESERVED_WORDS: string[];
declare const CONTEXTUAL_WORDS: string[];

// What follows a contextual word that is being used as a plain name.
const AFTER_A_NAME = /^ *[-+*/%=<>!:;,.)\]}[]/;
const LOOKAHEAD = 8;

function classOf(text: string, { kind, from, to }: Piece): string {
  if (kind !== "word") return kind;
  const word = text.slice(from, to);
  const after = text.slice(to, to + LOOKAHEAD);
  if (RESERVED_WORDS.includes(word) || (CONTEXTUAL_WORDS.includes(word) && !AFTER_A_NAME.test(after))) return "keyword";
  if (/^\p{Lu}/u.test(word)) return "type";
  return after.startsWith("(") ? "function" : "";
}

export function coloursOf(text: string): { from: number; to: number; className: string }[] {
  return scan(text)
    .map((piece) => ({ ...piece, className: classOf(text, piece) }))
    .filter(({ className }) => className);
}

export function highlighted(text: string): DocumentFragment {
  const fragment = new DocumentFragment();
  let end = 0;
  for (const { from, to, className } of coloursOf(text)) {
    fragment.append(text.slice(end, from), make("span", { className }, text.slice(from, to)));
    end = to;
  }
  fragment.append(text.slice(end));
  return fragment;
}
