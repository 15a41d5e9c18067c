// The editor that Edit opens. Tab is left to the browser, so that the keyboard can always move on through the page.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { coloursOf } from "./highlight.js";

export interface EditorSettings {
  text: string;
  /** Lines of the program that come before the text. Counting them makes the numbers those of the diagnostics. */
  linesBefore: number;
  onChange(text: string): void;
  onRun(): void;
}

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none", boxShadow: "inset 2px 0 var(--accent)" },
  ".cm-scroller": { font: "var(--mono)", scrollbarWidth: "thin" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--text) !important" },
  ".cm-line": { padding: "0 14px 0 6px" },
  ".cm-gutters": { marginLeft: "2px", border: "none", backgroundColor: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "30px", paddingRight: "6px" },
});

const colours = EditorView.decorations.compute(["doc"], ({ doc }) =>
  Decoration.set(
    coloursOf(doc.toString()).map(({ from, to, className }) => Decoration.mark({ class: className }).range(from, to)),
  ),
);

// Left to replace coloured text itself, Chrome would keep the colour in an inline style, which a policy may forbid.
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, { text, linesBefore, onChange, onRun }: EditorSettings) {
    const run = () => {
      onRun();
      return true;
    };
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        theme,
        colours,
        typingOverSelection,
        history(),
        lineNumbers({ formatNumber: (number) => String(linesBefore + number) }),
        keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
      ],
    });
  }

  replaceText(insert: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
