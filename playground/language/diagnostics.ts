// Underlines what the server reports. The client library's own underlines would lose the codes, labels and fixes.
import { setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import { type LSPClient, LSPPlugin } from "@codemirror/lsp-client";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic, Location, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { make, withCode } from "../dom.js";
import { codeLink } from "../panels/explanation.js";
import type { Store } from "../store.js";
import { fixButtons } from "./fixes.js";
import { offsetsOf } from "./requests.js";
import { fileOf } from "./workspace.js";

const MOST_UNDERLINES = 500;
const ERROR = 1;

function textOf({ message }: Diagnostic): string {
  return typeof message === "string" ? message : message.value;
}

function placeOf(view: EditorView, { uri, range }: Location): string {
  return `${uri === LSPPlugin.get(view)?.uri ? "line " : `${fileOf(uri)}:`}${range.start.line + 1}`;
}

function describe(store: Store, view: EditorView, diagnostic: Diagnostic): HTMLElement {
  const [headline = "", ...notes] = textOf(diagnostic).split("\n");
  const labels = (diagnostic.relatedInformation ?? []).map(
    ({ location, message }) => `${placeOf(view, location)}: ${message}`,
  );
  return make(
    "div",
    "diagnostic",
    make("p", "", ...withCode(headline), " ", codeLink(store, String(diagnostic.code))),
    ...[...labels, ...notes].map((line) => make("p", "note", ...withCode(line))),
    fixButtons(view, diagnostic),
  );
}

function underlineOf(store: Store, view: EditorView, diagnostic: Diagnostic): Underline {
  return {
    ...offsetsOf(view.state.doc, diagnostic.range),
    severity: diagnostic.severity === ERROR ? "error" : "warning",
    message: textOf(diagnostic),
    renderMessage: () => describe(store, view, diagnostic),
  };
}

export function showDiagnostics(store: Store, client: LSPClient, published: PublishDiagnosticsParams): void {
  const { uri, version, diagnostics } = published;
  const file = client.workspace.getFile(uri);
  const view = file?.getView();
  // If the text has changed since, newer diagnostics are on their way.
  if (!view || version !== file?.version || !LSPPlugin.get(view)?.unsyncedChanges.empty) return;
  const underlines = diagnostics.slice(0, MOST_UNDERLINES).map((diagnostic) => underlineOf(store, view, diagnostic));
  view.dispatch(setDiagnostics(view.state, underlines));
  const others = store.state.faulty.filter((name) => name !== fileOf(uri));
  store.update({ faulty: diagnostics.some(({ severity }) => severity === ERROR) ? [...others, fileOf(uri)] : others });
}
