// What the program is given: arguments and input beforehand, or lines as it asks for them.
import { element, onClick } from "../dom.js";
import type { Page } from "../page.js";
import { editProgram } from "../programs.js";
import type { Store } from "../store.js";

function mountBoxes(store: Store): void {
  const args = element("args", HTMLInputElement);
  const stdin = element("stdin", HTMLTextAreaElement);
  const disclosure = element("input", HTMLDetailsElement);

  store.watch(["opened"], ({ program }) => {
    args.value = program.args;
    stdin.value = program.stdin;
    disclosure.open = program.stdin !== "" || program.args !== "";
  });
  args.addEventListener("input", () => editProgram(store, { args: args.value }));
  stdin.addEventListener("input", () => editProgram(store, { stdin: stdin.value }));
}

function mountPrompt({ store, commands }: Page): void {
  const form = element("prompt", HTMLFormElement);
  const line = element("line", HTMLInputElement);
  // What is entered before the program asks again waits its turn, as in a terminal.
  const typedAhead: (string | null)[] = [];

  function enter(text: string | null): void {
    line.value = "";
    if (store.state.prompting) commands.answer(text);
    else typedAhead.push(text);
  }

  // The prompt stays from the first question to the end of the run, so a phone's keyboard does not come and go.
  store.watch(["runs", "busy"], () => {
    if (form.contains(document.activeElement)) element("run", HTMLButtonElement).focus();
    form.hidden = true;
    line.value = "";
    typedAhead.length = 0;
  });
  store.watch(["prompting"], ({ prompting }) => {
    if (prompting && typedAhead.length > 0) {
      commands.answer(typedAhead.shift() ?? null);
    } else if (prompting && form.hidden) {
      form.hidden = false;
      line.focus();
    }
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    enter(line.value);
  });
  line.addEventListener("keydown", (event) => {
    if (event.key !== "d" || !event.ctrlKey || line.value !== "") return;
    event.preventDefault();
    enter(null);
  });
  onClick("end-input", () => enter(null));
}

export function mountInput(page: Page): void {
  mountBoxes(page.store);
  mountPrompt(page);
}
