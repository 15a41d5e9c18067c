// The tabs that choose between the output and the WAT.
import { element } from "../dom.js";
import type { Store, View } from "../store.js";

const VIEWS: View[] = ["output", "wat"];
const ARROW_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function tabOf(view: View): HTMLButtonElement {
  return element(`${view}-tab`, HTMLButtonElement);
}

export function mountTabs(store: Store): void {
  for (const [index, view] of VIEWS.entries()) {
    const tab = tabOf(view);
    const panel = element(`${view}-panel`, HTMLDivElement);

    store.watch(["view"], (state) => {
      const selected = state.view === view;
      tab.setAttribute("aria-selected", String(selected));
      tab.tabIndex = selected ? 0 : -1;
      panel.hidden = !selected;
    });

    tab.addEventListener("click", () => store.update({ view }));
    tab.addEventListener("keydown", ({ key }) => {
      const step = ARROW_STEPS[key];
      const next = step && VIEWS.at((index + step) % VIEWS.length);
      if (!next) return;
      store.update({ view: next });
      tabOf(next).focus();
    });
  }
}
