// The box that holds the program's standard input.
import { element } from "../dom.js";
import { editProgram } from "../programs.js";
import type { Store } from "../store.js";

export function mountInput(store: Store): void {
  const box = element("stdin", HTMLTextAreaElement);
  const disclosure = element("input", HTMLDetailsElement);

  store.watch(["opened"], ({ program }) => {
    box.value = program.stdin;
    disclosure.open = program.stdin !== "";
  });
  box.addEventListener("input", () => editProgram(store, { stdin: box.value }));
}
