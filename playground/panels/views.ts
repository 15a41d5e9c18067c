// The tabs that choose what the results pane shows. Every view but the output is loaded when it is first chosen.
import { onDemand } from "../assets.js";
import { element } from "../dom.js";
import { orNotify, type Page } from "../page.js";
import { VIEWS, type View } from "../store.js";
import { moveByArrows, selectTab } from "./tab-list.js";

const MODULES: Partial<Record<View, () => Promise<{ mount(page: Page, panel: HTMLElement): void }>>> = {
  try: () => import("../views/try.js"),
  tests: () => import("../views/tests.js"),
  ownership: () => import("../views/ownership.js"),
  effects: () => import("../views/effects.js"),
  checks: () => import("../views/checks.js"),
  compiler: () => import("../views/compiler.js"),
};

export function mountViews(page: Page): void {
  const { store } = page;
  const list = element("views", HTMLDivElement);
  moveByArrows(list);
  // The marks in the source belong to the view that made them.
  store.watch(["view"], () => store.update({ marks: [] }));

  for (const view of VIEWS) {
    const tab = element(`${view}-tab`, HTMLButtonElement);
    const panel = element(`${view}-panel`, HTMLDivElement);
    const load = onDemand(async () => (await MODULES[view]?.())?.mount(page, panel));
    tab.addEventListener("click", () => store.update({ view }));
    store.watch(["view"], (state) => {
      panel.hidden = state.view !== view;
      if (panel.hidden) return;
      selectTab(list, tab);
      orNotify(store, "This view could not be loaded", load);
    });
  }
}
