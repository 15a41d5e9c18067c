// Places in messages, as links to the source.
import type { Span } from "../../web/index.js";
import { button } from "../dom.js";
import type { Editor } from "./editor.js";

/** Reads `main.affine:3:7`. */
export function parsePlace(place: string): Span | null {
  const [, file, ...numbers] = /^(.+):(\d+):(\d+)$/.exec(place) ?? [];
  const [line = 1, column = 1] = numbers.map(Number);
  return file ? { file, line, column, endLine: line, endColumn: column } : null;
}

/** A place that can be pressed to go there, or plain text if it is in the library. */
export function sourceLink(editor: Editor, span: Span): HTMLElement | string {
  const place = `${span.file}:${span.line}:${span.column}`;
  return editor.has(span) ? button("link", () => editor.goTo(span), place) : place;
}

/** Standard error, in which the place of the last panic is a link. */
export function withPanicLink(editor: Editor, text: string): (HTMLElement | string)[] {
  const [, before = "", place = "", after = ""] = /^(.*panic at )(\S+:\d+:\d+)(: .*)$/s.exec(text) ?? [];
  const span = parsePlace(place);
  return span ? [before, sourceLink(editor, span), after] : [text];
}
