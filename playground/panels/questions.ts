// Dialogs that ask the user to agree, or to give a name.
import { button, make } from "../dom.js";
import { openDialog } from "./dialogs.js";

interface Question {
  title: string;
  /** The name of the button that agrees. */
  action: string;
  content: HTMLElement[];
  /** Gives false to keep the dialog open. */
  isValid?(): boolean;
}

/** Resolves once the dialog has closed, to whether the user agreed. */
function ask({ title, action, content, isValid }: Question): Promise<boolean> {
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
