// The compiler counts Unicode scalar values, after any byte-order mark. The editor counts UTF-16 units.
import type { Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Span } from "../../web/index.js";
import type { Cursor } from "../store.js";

const BYTE_ORDER_MARK = "\uFEFF";
// A place that is scrolled to has this much of the editor's height before it and after it.
const CONTEXT_SHARE = 0.35;

function firstIndex({ number, text }: { number: number; text: string }): number {
  return number === 1 && text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
}

// A span may be older than the text, so it is held within it.
function offsetOf(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.max(1, Math.min(lineNumber, doc.lines)));
  let index = firstIndex(line);
  for (let counted = 1; counted < column && index < line.length; counted++) {
    index += (line.text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return line.from + index;
}

export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const from = offsetOf(doc, span.line, span.column);
  return { from, to: Math.max(from, offsetOf(doc, span.endLine, span.endColumn)) };
}

export function cursorAt(file: string, doc: Text, offset: number): Cursor {
  const line = doc.lineAt(offset);
  return { file, line: line.number, column: [...line.text.slice(firstIndex(line), offset - line.from)].length + 1 };
}

/** A cursor at either end counts as inside. */
export function contains(span: Span, { file, line, column }: Cursor): boolean {
  const sinceStart = line - span.line || column - span.column;
  const untilEnd = span.endLine - line || span.endColumn - column;
  return file === span.file && sinceStart >= 0 && untilEnd >= 0;
}

export function joinSpans(first: Span, last: Span): Span {
  return { ...first, endLine: last.endLine, endColumn: last.endColumn };
}

export function scrollTo(view: EditorView, offset: number): void {
  const yMargin = view.scrollDOM.clientHeight * CONTEXT_SHARE;
  view.dispatch({ effects: EditorView.scrollIntoView(offset, { yMargin }) });
}
