// The type and documentation of a name. The client library's own tooltip would take the documentation for HTML.
import { activateHover, type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { Hover, MarkupContent } from "vscode-languageserver-protocol";
import { drawMarkdown } from "../prose.js";
import { offsetsOf, positionAt, request } from "./requests.js";

async function tooltipAt(view: EditorView, offset: number): Promise<Tooltip | null> {
  const { doc } = view.state;
  const found = await request<Hover>(view, "hover", { position: positionAt(doc, offset) });
  if (!found) return null;
  const { from, to } = found.range ? offsetsOf(doc, found.range) : { from: offset, to: offset };
  const dom = drawMarkdown((found.contents as MarkupContent).value);
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

function showAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: ({ selection }) => selection !== undefined });
  return true;
}

export const hover = [
  hoverTooltip(tooltipAt, { hideOnChange: true }),
  keymap.of([{ key: "Mod-k", run: showAtCursor }]),
];
