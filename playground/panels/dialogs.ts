// Modal dialogs. The browser keeps the focus inside one, closes it on Escape and then gives the focus back.
import { iconButton, make } from "../dom.js";

export function openDialog(title: string, className: string, ...content: HTMLElement[]): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close());
  const heading = make("div", "dialog-title", make("h2", "", title), close);
  const body = make("div", "dialog-body", ...content);
  const dialog = make("dialog", { className, ariaLabel: title }, heading, body);
  // Its children fill it, so a press on the dialog itself is one on its backdrop.
  dialog.onpointerdown = ({ target }) => target === dialog && dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  // The keyboard must be able to scroll a text that has no controls.
  if (!body.querySelector("button, input")) body.tabIndex = 0;
  return dialog;
}
