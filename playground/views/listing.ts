// A listing whose lines are linked with the source's. It is an editor, read-only, because an editor draws only the
// lines in view.
import { standardKeymap } from "@codemirror/commands";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { Decoration, drawSelection, EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import type { Span } from "../../web/index.js";
import { decorationLayer } from "../editor/marks.js";
import { scrollTo } from "../editor/positions.js";
import { theme } from "../editor/theme.js";
import type { Page } from "../page.js";
import type { Cursor } from "../store.js";

const linkedLines = decorationLayer();
const LINKED = Decoration.line({ class: "mark-linked" });

export const READ_ONLY = [theme, drawSelection(), keymap.of(standardKeymap), EditorState.readOnly.of(true)];

export function labelled(name: string): Extension {
  return EditorView.contentAttributes.of({ "aria-label": name, inputmode: "none", tabindex: "0" });
}

export class Listing {
  readonly #page: Page;
  readonly #look = new Compartment();
  readonly #view: EditorView;
  #links: (Span | null)[] = [];

  constructor(page: Page, parent: HTMLElement) {
    this.#page = page;
    const listener = EditorView.updateListener.of((update) => this.#onUpdate(update));
    this.#view = new EditorView({
      parent,
      extensions: [READ_ONLY, linkedLines.extension, this.#look.of([]), listener],
    });
    page.store.watch(["cursor"], ({ cursor, view }) => view === "compiler" && this.#followSource(cursor));
  }

  /** `links[i]` is what line `i + 1` came from. */
  show(text: string, links: (Span | null)[], look: Extension): void {
    const view = this.#view;
    const { scrollTop } = view.scrollDOM;
    const isNewStage = look !== this.#look.get(view.state);
    this.#links = links;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      effects: this.#look.reconfigure(look),
    });
    view.scrollDOM.scrollTop = isNewStage ? 0 : scrollTop;
    this.#followSource(this.#page.store.state.cursor);
  }

  // Marks the lines that came from one line of the source, and gives their offsets.
  #markLinesOf(place: Pick<Cursor, "file" | "line"> | null): number[] {
    const { doc } = this.#view.state;
    const offsets = this.#links.flatMap((link, index) =>
      place && link?.file === place.file && link.line === place.line && index < doc.lines
        ? doc.line(index + 1).from
        : [],
    );
    this.#view.dispatch({ effects: linkedLines.replace.of(offsets.map((offset) => LINKED.range(offset))) });
    return offsets;
  }

  #followSource(cursor: Cursor | null): void {
    const [first] = this.#markLinesOf(cursor);
    if (!cursor || first === undefined) {
      this.#page.store.update({ marks: [] });
      return;
    }
    const span = { ...cursor, endLine: cursor.line, endColumn: cursor.column };
    this.#page.store.update({ marks: [{ kind: "linked", span, wholeLines: true }] });
    scrollTo(this.#view, first);
  }

  #onUpdate({ selectionSet, state }: ViewUpdate): void {
    if (!selectionSet) return;
    const { store, editor } = this.#page;
    const span = this.#links[state.doc.lineAt(state.selection.main.head).number - 1] ?? null;
    this.#markLinesOf(span);
    const firstLine = span && { kind: "linked", span: { ...span, endLine: span.line }, wholeLines: true };
    store.update({ marks: span && firstLine ? [firstLine, { kind: "origin", span }] : [] });
    if (span) editor.reveal(span);
  }
}
