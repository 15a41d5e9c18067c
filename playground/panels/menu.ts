// The menu of drafts and examples.
import { element } from "../dom.js";
import { deleteOpenDraft, examples, isDraft, openProgram, type Program } from "../programs.js";
import type { Store } from "../store.js";

function group(label: string, programs: Program[]): HTMLOptGroupElement[] {
  if (programs.length === 0) return [];
  const options = Object.assign(document.createElement("optgroup"), { label });
  options.append(...programs.map(({ id, title }) => new Option(title, id)));
  return [options];
}

export function mountMenu(store: Store): void {
  const menu = element("menu", HTMLSelectElement);
  const deleteButton = element("delete", HTMLButtonElement);

  store.watch(["program", "drafts"], ({ program, drafts }) => {
    // Most edits change neither the list nor the choice.
    if (menu.length !== drafts.length + examples.length) {
      menu.replaceChildren(...group("Your drafts", drafts), ...group("Examples", examples));
    }
    menu.value = program.id;
    deleteButton.hidden = !isDraft(program);
  });

  menu.addEventListener("change", () => openProgram(store, menu.value));
  deleteButton.addEventListener("click", () => {
    if (confirm(`Delete "${store.state.program.title}"? This cannot be undone.`)) deleteOpenDraft(store);
  });
}
