// What a diagnostic's code means.
import { explain } from "../../web/explain.js";
import { button, withCode } from "../dom.js";
import { orNotify } from "../page.js";
import { drawPassages } from "../prose.js";
import type { Store } from "../store.js";
import { openDialog } from "./dialogs.js";

async function showExplanation(code: string): Promise<void> {
  const explanation = await explain(code);
  if (!explanation) throw new Error("there is no such code");
  const title = `${code}: ${explanation.title}`;
  const dialog = openDialog(title.replaceAll("`", ""), "", drawPassages(explanation.passages));
  dialog.querySelector("h2")?.replaceChildren(...withCode(title));
}

export function codeLink(store: Store, code: string): HTMLElement {
  const link = button(
    "link",
    () => orNotify(store, `${code} could not be explained`, () => showExplanation(code)),
    code,
  );
  return Object.assign(link, { title: `Explain ${code}` });
}
