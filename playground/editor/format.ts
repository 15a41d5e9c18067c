// Formats a file, and leaves the cursor by the same token.
import type { EditorView } from "@codemirror/view";
import type { State } from "../store.js";
import type { CompilerClient } from "../workers/compiler-client.js";

// The formatter changes only white space and trailing commas, so the rest tells where the cursor belongs.
const STAYS = /[^\s,]/g;

function movedOffset(before: string, after: string, offset: number): number {
  const count = before.slice(0, offset).match(STAYS)?.length ?? 0;
  const last = [...after.matchAll(STAYS)][count - 1];
  return last ? last.index + 1 : Math.min(offset, after.length);
}

/** Gives what to tell the user. */
export async function formatFile(compiler: CompilerClient, view: EditorView): Promise<State["status"]> {
  const { doc } = view.state;
  const before = doc.toString();
  const after = await compiler.ask("format", before);
  if (after === null) return { text: "Not formatted: the file has a syntax error", failed: true };
  if (view.state.doc !== doc) return { text: "Not formatted: the file changed meanwhile", failed: true };
  if (after === before) return { text: "Already formatted", failed: false };
  view.dispatch({
    changes: { from: 0, to: doc.length, insert: after },
    selection: { anchor: movedOffset(before, after, view.state.selection.main.head) },
    scrollIntoView: true,
    userEvent: "format",
  });
  return { text: "Formatted", failed: false };
}
