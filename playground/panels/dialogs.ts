// Modal dialogs. The browser keeps the focus inside one, closes it on Escape and then gives the focus back.
import { button, iconButton, make } from "../dom.js";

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

interface Question {
  title: string;
  /** The name of the button that agrees. */
  action: string;
  content: HTMLElement[];
  /** Gives false to keep the dialog open. */
  isValid?(): boolean;
}

/** Resolves once the dialog has closed, to whether the user agreed. */
export function ask({ title, action, content, isValid }: Question): Promise<boolean> {
  const cancel = button("", () => dialog.close(), "Cancel");
  const buttons = make("div", "dialog-buttons", cancel, make("button", "primary", action));
  const form = make("form", { method: "dialog" }, ...content, buttons);
  const dialog = openDialog(title, "small", form);
  (form.querySelector("input") ?? cancel).focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    if (isValid?.() ?? true) dialog.close("agreed");
  };
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "agreed")));
}

export function confirmDeletion(name: string): Promise<boolean> {
  return ask({ title: `Delete ${name}?`, action: "Delete", content: [make("p", "", "This cannot be undone.")] });
}

/** `faultOf` says what is wrong with a name, if anything. */
export async function askForName(
  { title, action, value }: { title: string; action: string; value: string },
  faultOf: (name: string) => string | null,
): Promise<string | null> {
  const input = make("input", { value, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  const fault = make("p", { className: "failed", role: "alert" });
  const isValid = () => {
    fault.textContent = faultOf(input.value.trim());
    input.ariaInvalid = String(fault.textContent !== "");
    return fault.textContent === "";
  };
  const agreed = ask({ title, action, content: [make("label", "field", "Name", input), fault], isValid });
  input.setSelectionRange(0, value.replace(/\.affine$/, "").length);
  return (await agreed) ? input.value.trim() : null;
}
