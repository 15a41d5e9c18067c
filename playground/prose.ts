// Draws documentation: paragraphs, code in backticks and fenced code. Whatever else it holds stays text.
import { highlightCode } from "@lezer/highlight";
import { type Passage, readPassages } from "../web/explain.js";
import { make, withCode } from "./dom.js";
import { affineLanguage } from "./editor/affine-language.js";
import { colours } from "./editor/theme.js";

function listing(text: string): HTMLElement {
  const block = make("pre", "");
  // These colours stay when the editor around them has a tree of its own.
  const put = (part: string, classes: string) => block.append(make("span", classes.replace("guess ", ""), part));
  highlightCode(text, affineLanguage.parser.parse(text), colours, put, () => block.append("\n"));
  return block;
}

export function drawPassages(passages: Passage[]): HTMLElement {
  const drawn = passages.map(({ kind, text }) =>
    kind === "code" ? listing(text.trimEnd()) : make("p", "", ...withCode(text)),
  );
  return make("div", "prose", ...drawn);
}

export function drawMarkdown(markdown: string): HTMLElement {
  return drawPassages(readPassages(markdown));
}
