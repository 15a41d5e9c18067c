// Quick fixes, as buttons under a diagnostic, and with the rewrites as a list for the keyboard.
import { type LSPClientExtension, LSPPlugin } from "@codemirror/lsp-client";
import { type EditorView, keymap } from "@codemirror/view";
import type { CodeAction, CodeActionContext, Diagnostic, Range } from "vscode-languageserver-protocol";
import { button, make, withCode } from "../dom.js";
import { showChoices } from "../panels/choices.js";
import { offsetsOf, rangeAt, request } from "./requests.js";

async function fixesFor(view: EditorView, range: Range, context: CodeActionContext): Promise<CodeAction[]> {
  return (await request<CodeAction[]>(view, "codeAction", { range, context })) ?? [];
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
  fixesFor(view, diagnostic.range, { diagnostics: [diagnostic], only: ["quickfix"] }).then((fixes) => {
    const apply = (fix: CodeAction) => view.state.doc === doc && applyFix(view, fix);
    row.append(...fixes.map((fix) => button("", () => apply(fix), ...withCode(fix.title))));
  });
  return row;
}

// An action that cannot be taken has no edit, so choosing it only closes the list.
function offerFixes(view: EditorView): boolean {
  const { doc, selection } = view.state;
  fixesFor(view, rangeAt(doc, selection.main.from, selection.main.to), { diagnostics: [] }).then((fixes) => {
    const choices = fixes.map((fix) => {
      const reason = fix.disabled && make("div", "note", ...withCode(`Not possible: ${fix.disabled.reason}.`));
      return { content: [make("div", "", ...withCode(fix.title), reason ?? null)], choose: () => applyFix(view, fix) };
    });
    showChoices("Quick fixes", choices, "There is no fix for this line.");
  });
  return true;
}

export const fixKeymap: LSPClientExtension = {
  clientCapabilities: { textDocument: { codeAction: { disabledSupport: true } } },
  editorExtension: keymap.of([{ key: "Mod-.", run: offerFixes }]),
};
