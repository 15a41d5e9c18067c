// Guesses how to colour a word, for the editor and the embed alike.

// The build takes these from compiler/syntax/tokens.h.
declare const RESERVED_WORDS: string[];
declare const CONTEXTUAL_WORDS: string[];

const reserved = new Set(RESERVED_WORDS);
const contextual = new Set(CONTEXTUAL_WORDS);

// What follows a contextual word that is being used as a plain name.
const AFTER_A_NAME = /^[ \t]*(?:[-+*/%=<>!:;,.)\]}[\r\n]|$)/;
const LOOKAHEAD = 40;

/** For the word between two offsets of a text. It is null for a plain name. */
export function kindOfWord(text: string, from: number, to: number): "keyword" | "type" | "function" | null {
  const word = text.slice(from, to);
  const after = text.slice(to, to + LOOKAHEAD);
  if (reserved.has(word) || (contextual.has(word) && !AFTER_A_NAME.test(after))) return "keyword";
  if (/^\p{Lu}/u.test(word)) return "type";
  return after.startsWith("(") ? "function" : null;
}
