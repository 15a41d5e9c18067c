// Inferred types and effects, shown faintly among the text.

import { Decoration, type EditorView, ViewPlugin } from "@codemirror/view";
import type { InlayHint } from "vscode-languageserver-protocol";
import { clip } from "../../web/wording.js";
import { decorationLayer, Label } from "../editor/marks.js";
import { offsetAt, rangeAt, request } from "./requests.js";

// Hints that came at every keystroke would push the line about as it is typed.
const PAUSE_MILLISECONDS = 400;
const MOST_CHARACTERS = 32;

const layer = decorationLayer();

function textOf({ label, paddingLeft, paddingRight }: InlayHint): string {
  const text = typeof label === "string" ? label : label.map(({ value }) => value).join("");
  return `${paddingLeft ? " " : ""}${clip(text, MOST_CHARACTERS)}${paddingRight ? " " : ""}`;
}

async function refresh(view: EditorView): Promise<void> {
  const { doc } = view.state;
  const range = rangeAt(doc, view.viewport.from, view.viewport.to);
  const hints = await request<InlayHint[]>(view, "inlayHint", { range });
  if (!hints) return;
  const decorations = hints.map((hint) =>
    Decoration.widget({ widget: new Label("inlay", textOf(hint)), side: 1 }).range(offsetAt(doc, hint.position)),
  );
  view.dispatch({ effects: layer.replace.of(decorations) });
}

const refresher = ViewPlugin.define((view) => {
  let timer: number | undefined;
  const schedule = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => refresh(view), PAUSE_MILLISECONDS);
  };
  schedule();
  return {
    update: ({ docChanged, viewportMoved, focusChanged }) =>
      (docChanged || viewportMoved || focusChanged) && schedule(),
    destroy: () => clearTimeout(timer),
  };
});

export const inlayHints = [layer.extension, refresher];
