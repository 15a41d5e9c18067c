// The script of the page that `emit ui` prints.
import { fromBase64 } from "../../web/base64.js";
import type { Forms } from "../../web/forms.js";
import { element, make } from "../dom.js";
import { FormList } from "./list.js";

// compiler/cli/form_page.c writes this. The module is in base 64.
const { title, forms, wasm }: { title: string; forms: Forms; wasm: string } = JSON.parse(
  element("program", HTMLScriptElement).text,
);

const list = new FormList();
list.show({ forms, wasm: fromBase64(wasm) });
document.title = title;
element("page", HTMLElement).replaceChildren(
  make("h1", "", title),
  forms.functions.length > 0 ? list.element : make("p", "", "This program has no pub fn, and so no form."),
);
