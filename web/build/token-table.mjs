// The keywords in the lexer's own list, as constants for esbuild to define, so that no highlighter can drift from it.
import { readFileSync } from "node:fs";

/** @param {"KEYWORD" | "CONTEXTUAL"} macro */
export function readKeywords(macro) {
  const entries = readFileSync("compiler/syntax/tokens.h", "utf8").matchAll(
    new RegExp(`\\b${macro}\\(\\w+, "(\\w+)"`, "g"),
  );
  const spellings = Array.from(entries, ([, spelling]) => spelling);
  if (spellings.length === 0) throw new Error(`compiler/syntax/tokens.h has no ${macro}(NAME, "spelling") line`);
  return spellings;
}
