// Draws what a view points out in the source. The marks move with the text until the view sends new ones.
import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { make } from "../dom.js";
import type { Mark } from "../store.js";
import { rangeOf } from "./positions.js";

/** Words that are shown among the text and are no part of it. The style sheet draws them, so a copy leaves them out. */
export class Label extends WidgetType {
  readonly #className: string;
  readonly #text: string;

  constructor(className: string, text: string) {
    super();
    this.#className = className;
    this.#text = text;
  }

  override eq(other: Label): boolean {
    return other.#className === this.#className && other.#text === this.#text;
  }

  toDOM(): HTMLElement {
    const label = make("span", { className: this.#className, ariaHidden: "true" });
    label.dataset.label = this.#text;
    return label;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

function* decorationsOf(doc: Text, { kind, span, wholeLines, label, title }: Mark): Iterable<Range<Decoration>> {
  const { from, to } = rangeOf(doc, span);
  const first = doc.lineAt(from);
  const look = { class: `mark-${kind}`, attributes: title ? { title } : undefined };
  if (wholeLines) {
    const last = doc.lineAt(to).number;
    for (let line = first.number; line <= last; line++) yield Decoration.line(look).range(doc.line(line).from);
  } else if (from < to) {
    yield Decoration.mark(look).range(from, to);
  }
  if (label) yield Decoration.widget({ widget: new Label(`tag tone-${kind}`, label), side: 1 }).range(first.to);
}

/** A layer of decorations, and the effect that replaces them. */
export function decorationLayer() {
  const replace = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(decorations, { effects, changes }) {
      const replacement = effects.findLast((effect) => effect.is(replace));
      return replacement ? Decoration.set(replacement.value, true) : decorations.map(changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { extension: field, replace };
}

export const markLayer = decorationLayer();

export function showMarks(view: EditorView, marks: Mark[]): void {
  const decorations = marks.flatMap((mark) => [...decorationsOf(view.state.doc, mark)]);
  view.dispatch({ effects: markLayer.replace.of(decorations) });
}
