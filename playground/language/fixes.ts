// Quick fixes, as buttons under a diagnostic and as a list for the keyboard.
import { LSPPlugin } from "@codemirror/lsp-client";
import { type EditorView, keymap } from "@codemirror/view";
import type { CodeAction, Diagnostic, Range } from "vscode-languageserver-protocol";
import { button, make } from "../dom.js";
import { showChoices } from "../panels/choices.js";
import { withCode } from "../prose.js";
import { offsetsOf, rangeAt, request } from "./requests.js";

async function fixesFor(view: EditorView, range: Range, diagnostics: Diagnostic[]): Promise<CodeAction[]> {
  return (await request<CodeAction[]>(view, "codeAction", { range, context: { diagnostics } })) ?? [];
}

function applyFix(view: EditorView, { edit }: CodeAction): void {
  const workspace = LSPPlugin.get(view)?.client.workspace;
  for (const [uri, edits] of Object.entries(edit?.changes ?? {})) {
    const target = workspace?.getFile(uri)?.getView();
    target?.dispatch({
      changes: edits.map(({ range, newText }) => ({ ...offsetsOf(target.state.doc, range), insert: newText })),
      userEvent: "fix",
    });
  }
  view.focus();
}

/** It fills once the server has answered. */
export function fixButtons(view: EditorView, diagnostic: Diagnostic): HTMLElement {
  const row = make("div", "fixes");
  const { doc } = view.state;
  fixesFor(view, diagnostic.range, [diagnostic]).then((fixes) => {
    const apply = (fix: CodeAction) => view.state.doc === doc && applyFix(view, fix);
    row.append(...fixes.map((fix) => button("", () => apply(fix), ...withCode(fix.title))));
  });
  return row;
}

function offerFixes(view: EditorView): boolean {
  const { doc, selection } = view.state;
  const range = rangeAt(doc, doc.lineAt(selection.main.from).from, doc.lineAt(selection.main.to).to);
  fixesFor(view, range, []).then((fixes) => {
    const choices = fixes.map((fix) => ({
      content: [make("span", "", ...withCode(fix.title))],
      choose: () => applyFix(view, fix),
    }));
    showChoices("Quick fixes", choices, "There is no fix for this line.");
  });
  return true;
}

export const fixKeymap = keymap.of([{ key: "Mod-.", run: offerFixes }]);
