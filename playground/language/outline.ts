// The items of a file, to jump among.
import { EditorView } from "@codemirror/view";
import type { DocumentSymbol } from "vscode-languageserver-protocol";
import { make } from "../dom.js";
import { type Choice, showChoices } from "../panels/choices.js";
import { offsetAt, request } from "./requests.js";

function choicesOf(view: EditorView, symbols: DocumentSymbol[], depth: number): Choice[] {
  return symbols.flatMap(({ name, selectionRange: { start }, children = [] }) => {
    const choose = () => {
      const anchor = offsetAt(view.state.doc, start);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    };
    const content = [make("code", "what", name), " ", make("span", "place", `line ${start.line + 1}`)];
    return [{ content, depth, choose }, ...choicesOf(view, children, depth + 1)];
  });
}

export async function showOutline(view: EditorView): Promise<void> {
  const symbols = await request<DocumentSymbol[]>(view, "documentSymbol", {});
  showChoices("Outline", choicesOf(view, symbols ?? [], 0), "This file declares nothing.");
}
