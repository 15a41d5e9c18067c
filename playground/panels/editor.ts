// The source editor. Each file has a view of its own, and so its own history, folds and diagnostics.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Extension, StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import type { Span } from "../../web/index.js";
import { onDemand } from "../assets.js";
import { element } from "../dom.js";
import { affineLanguage } from "../editor/affine-language.js";
import { markLayer, showMarks } from "../editor/marks.js";
import { cursorAt, rangeOf, scrollTo } from "../editor/positions.js";
import { tabKey } from "../editor/tab-key.js";
import { theme } from "../editor/theme.js";
import { wrapping } from "../editor/wrapping.js";
import { editProgram } from "../programs.js";
import type { Store } from "../store.js";
import type { CompilerClient } from "../workers/compiler-client.js";

type Extender = (view: EditorView, file: string) => Extension;

const BASICS = [
  theme,
  wrapping,
  affineLanguage,
  markLayer.extension,
  lineNumbers(),
  history(),
  drawSelection(),
  indentOnInput(),
  bracketMatching(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  tabKey,
  EditorView.contentAttributes.of({ "aria-label": "Source", "aria-describedby": "editor-hint", tabindex: "0" }),
];

export class Editor {
  readonly #store: Store;
  readonly #parent = element("editor", HTMLDivElement);
  readonly #views = new Map<string, EditorView>();
  readonly #scrolls = new WeakMap<EditorView, StateEffect<unknown>>();
  readonly #extenders: Extender[] = [];
  #shown: EditorView | null = null;
  #opened = -1;

  /** Loads the language server and its client. A page that only runs an example needs neither. */
  readonly language;

  constructor(store: Store, compiler: CompilerClient) {
    this.#store = store;
    this.language = onDemand(async () => new (await import("../language/client.js")).Language(store, compiler, this));
    store.watch(["opened", "program", "file"], () => this.#followFiles());
    store.watch(["marks", "file"], ({ marks, file }) => {
      showMarks(
        this.view,
        marks.filter(({ span }) => span.file === file),
      );
    });
    this.#loadToolsOnUse();
  }

  /** That of the file in view. */
  get view(): EditorView {
    if (!this.#shown) throw new Error("no file is in view");
    return this.#shown;
  }

  /** Adds to the view of every file, now and later. */
  extend(extender: Extender): void {
    this.#extenders.push(extender);
    for (const [file, view] of this.#views)
      view.dispatch({ effects: StateEffect.appendConfig.of(extender(view, file)) });
  }

  /** Whether the span is in one of the program's files, and not in the library. */
  has({ file }: Pick<Span, "file">): boolean {
    return this.#views.has(file);
  }

  /** Scrolls to the span, and leaves the cursor and the focus where they are. */
  reveal(span: Span): void {
    if (!this.has(span)) return;
    this.#store.update({ file: span.file });
    scrollTo(this.view, rangeOf(this.view.state.doc, span).from);
  }

  /** Puts the cursor at the start of the span. */
  goTo(span: Span, { focus = true } = {}): void {
    if (!this.has(span)) return;
    this.reveal(span);
    this.view.dispatch({ selection: { anchor: rangeOf(this.view.state.doc, span).from } });
    if (focus) this.view.focus();
  }

  #followFiles(): void {
    const { program, opened, file } = this.#store.state;
    // A new view has a new history, so Undo cannot bring one program's text into another.
    for (const [name, view] of this.#views) {
      if (opened === this.#opened && Object.hasOwn(program.files, name)) continue;
      view.destroy();
      this.#views.delete(name);
    }
    this.#opened = opened;
    for (const [name, text] of Object.entries(program.files)) if (!this.#views.has(name)) this.#add(name, text);
    this.#show(this.#views.get(file));
  }

  #add(file: string, doc: string): void {
    const listener = EditorView.updateListener.of((update) => this.#report(file, update));
    const view = new EditorView({ doc, extensions: [BASICS, listener] });
    view.dispatch({ effects: StateEffect.appendConfig.of(this.#extenders.map((extender) => extender(view, file))) });
    this.#views.set(file, view);
  }

  #show(view: EditorView | undefined): void {
    if (!view || view === this.#shown) return;
    // An element forgets how far it was scrolled when it leaves the document.
    if (this.#shown?.dom.isConnected) this.#scrolls.set(this.#shown, this.#shown.scrollSnapshot());
    this.#shown = view;
    this.#parent.replaceChildren(view.dom);
    view.dispatch({ effects: this.#scrolls.get(view) ?? [] });
  }

  #report(file: string, { docChanged, selectionSet, state }: ViewUpdate): void {
    const store = this.#store;
    if (docChanged) editProgram(store, { files: { ...store.state.program.files, [file]: state.doc.toString() } });
    if ((docChanged || selectionSet) && file === store.state.file) {
      store.update({ cursor: cursorAt(file, state.doc, state.selection.main.head) });
    }
  }

  // The editor works without these, so a failure to load one is only tried again at its next use.
  #loadToolsOnUse(): void {
    const loadLanguage = () => this.language().catch(() => {});
    this.#parent.addEventListener("pointermove", loadLanguage, { once: true });
    this.#parent.addEventListener("focusin", loadLanguage);

    // The grammar would add a quarter to the download before the first run, for colours that are nearly right already.
    const loadGrammar = onDemand(async () => {
      const { loadTreeSitter } = await import("../editor/tree-sitter.js");
      this.extend(await loadTreeSitter());
    });
    this.#store.watch(["busy"], ({ runs, busy }) => runs > 0 && !busy && loadGrammar().catch(() => {}));
  }
}
