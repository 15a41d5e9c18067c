// Tab indents, but never traps. It moves on if it comes straight after Escape, or straight after entering the editor.
import { indentWithTab } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";

// CodeMirror ends this mode at the first other key.
function letTabLeave(view: EditorView): void {
  view.setTabFocusMode(Number.POSITIVE_INFINITY);
}

export const tabKey = [
  keymap.of([indentWithTab]),
  EditorView.domEventObservers({
    // Coming back from another window is not entering.
    focus: ({ relatedTarget }, view) => relatedTarget !== null && letTabLeave(view),
    keyup: ({ key }, view) => key === "Escape" && letTabLeave(view),
    click: (_, view) => view.setTabFocusMode(false),
  }),
];
