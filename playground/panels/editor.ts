// The source editor.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { element } from "../dom.js";
import { affineLanguage } from "../editor/affine-language.js";
import { theme } from "../editor/theme.js";
import { underlineErrors } from "../editor/underline.js";
import { editProgram } from "../programs.js";
import type { Store } from "../store.js";
import type { CompilerClient } from "../workers/compiler-client.js";

export function mountEditor(store: Store, compiler: CompilerClient): void {
  const extensions = [
    theme,
    affineLanguage,
    underlineErrors(compiler),
    lineNumbers(),
    history(),
    drawSelection(),
    indentOnInput(),
    bracketMatching(),
    highlightSpecialChars(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    // Tab indents. After Escape, it leaves the editor instead.
    keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) editProgram(store, { source: state.doc.toString() });
    }),
  ];
  const view = new EditorView({ parent: element("editor", HTMLDivElement) });

  // A new state has a new history, so Undo cannot bring one program's text into another.
  store.watch(["opened"], ({ program }) => {
    view.setState(EditorState.create({ doc: program.source, extensions }));
    view.scrollDOM.scrollTo(0, 0);
  });
}
