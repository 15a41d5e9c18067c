// A list to choose from, in a dialog.
import { button, make } from "../dom.js";
import { openDialog } from "./dialogs.js";

export interface Choice {
  content: (HTMLElement | string)[];
  /** How many steps it is indented by. */
  depth?: number;
  choose(): void;
}

/** A dialog with one button for each choice, and arrows to move among them. */
export function showChoices(title: string, choices: Choice[], ifNone: string): void {
  const buttons = choices.map(({ content, depth = 0, choose }) => {
    const closeAndChoose = () => {
      dialog.close();
      choose();
    };
    const row = button("row", closeAndChoose, ...content);
    row.style.setProperty("--depth", String(depth));
    return row;
  });
  const list = make("ul", "rows", ...buttons.map((row) => make("li", "", row)));
  const dialog = openDialog(title, "small choices", choices.length > 0 ? list : make("p", "hint", ifNone));
  buttons[0]?.focus();
  list.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]?.focus();
  };
}
