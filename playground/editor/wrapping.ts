// Wraps long lines. The rest of a line hangs a little further in than its start, so the code keeps its shape.
import { countColumn } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const HANG_COLUMNS = 3;
// Any deeper, and a phone would have no room left for the text.
const DEEPEST_COLUMN = 16;

function hangingLines({ state, viewport }: EditorView) {
  const lines = [];
  for (let number = state.doc.lineAt(viewport.from).number; number <= state.doc.lineAt(viewport.to).number; number++) {
    const { from, text } = state.doc.line(number);
    const indent = countColumn(text, state.tabSize, Math.max(0, text.search(/\S/)));
    const style = `--hang: ${Math.min(indent + HANG_COLUMNS, DEEPEST_COLUMN)}ch`;
    lines.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(lines);
}

export const wrapping = [
  EditorView.lineWrapping,
  EditorView.decorations.of(hangingLines),
  EditorView.theme({
    ".cm-content .cm-line": { paddingLeft: "calc(8px + var(--hang))", textIndent: "calc(-1 * var(--hang))" },
  }),
];
