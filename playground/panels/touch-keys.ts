// A row of the keys that a phone's keyboard hides on its other pages.
import { indentMore, undo } from "@codemirror/commands";
import { button, element, fill } from "../dom.js";
import type { Editor } from "./editor.js";

const SYMBOLS = '{}();="[]:<>|&$_';

export function mountTouchKeys(editor: Editor): void {
  const type = (symbol: string) => {
    const { view } = editor;
    view.dispatch(view.state.replaceSelection(symbol), { userEvent: "input.type", scrollIntoView: true });
  };
  const keys = [
    ...Array.from(SYMBOLS, (symbol) => button("", () => type(symbol), symbol)),
    button("", () => indentMore(editor.view), "Indent"),
    button("", () => undo(editor.view), "Undo"),
  ];
  const row = fill(element("touch-keys", HTMLElement), ...keys);
  // The editor must keep the focus, or the keyboard would close.
  row.addEventListener("mousedown", (event) => event.preventDefault());
}
