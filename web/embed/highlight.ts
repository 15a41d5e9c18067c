// Chooses a colour for each piece of an example.

import { make } from "../dom.js";
import { type Piece, scan } from "../scan.js";
import { kindOfWord } from "../word-kind.js";

function classOf(text: string, { kind, from, to }: Piece): string {
  return kind === "word" ? (kindOfWord(text, from, to) ?? "") : kind;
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
