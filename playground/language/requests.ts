// Asks the server about the text that is in a view now.
import { LSPPlugin } from "@codemirror/lsp-client";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Position, Range } from "vscode-languageserver-protocol";

export function positionAt(doc: Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export function offsetAt(doc: Text, { line, character }: Position): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}

export function offsetsOf(doc: Text, { start, end }: Range): { from: number; to: number } {
  return { from: offsetAt(doc, start), to: offsetAt(doc, end) };
}

export function rangeAt(doc: Text, from: number, to: number): Range {
  return { start: positionAt(doc, from), end: positionAt(doc, to) };
}

/** Gives null if the server has no answer or has failed, or if the text has changed meanwhile. */
export async function request<Result>(view: EditorView, method: string, parameters: object): Promise<Result | null> {
  const plugin = LSPPlugin.get(view);
  if (!plugin) return null;
  const { doc } = view.state;
  plugin.client.sync();
  const result = await plugin.client
    .request<object, Result | null>(`textDocument/${method}`, { textDocument: { uri: plugin.uri }, ...parameters })
    .catch(() => null);
  return view.state.doc === doc ? result : null;
}
