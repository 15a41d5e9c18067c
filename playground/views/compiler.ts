// The program as each stage of the compiler sees it.
import type { Extension } from "@codemirror/state";
import type { Stage } from "../../web/index.js";
import { button, fill, make } from "../dom.js";
import { affineLanguage } from "../editor/affine-language.js";
import { irLanguage, syntaxLanguage, watLanguage } from "../editor/listing-language.js";
import { orNotify, type Page } from "../page.js";
import { moveByArrows, selectTab } from "../panels/tab-list.js";
import type { State } from "../store.js";
import { Listing, labelled } from "./listing.js";
import { emptyState, failureState, followSource, inFile, withFileAsRoot } from "./parts.js";

interface StageView {
  stage: Stage;
  name: string;
  look: Extension;
  /** It shows the file in view, and not the whole program. */
  isOfFile?: true;
}

const WAT: StageView = { stage: "wat", name: "WAT", look: [watLanguage, labelled("WebAssembly text")] };
const STAGES: StageView[] = [
  { stage: "tokens", name: "Tokens", look: [syntaxLanguage, labelled("Tokens")], isOfFile: true },
  { stage: "ast", name: "Tree", look: [syntaxLanguage, labelled("Syntax tree")], isOfFile: true },
  { stage: "types", name: "Types", look: [affineLanguage, labelled("Types")], isOfFile: true },
  { stage: "ir", name: "IR", look: [irLanguage, labelled("Intermediate code")] },
  WAT,
];

// The build is for the figures in the status bar.
async function askFor({ compiler }: Page, { stage, isOfFile }: StageView, state: State) {
  const { files } = state.program;
  const { wasm, milliseconds } = await compiler.ask("build", files, {});
  const listing = await compiler.ask("listing", stage, isOfFile ? withFileAsRoot(state) : files);
  return { ...(isOfFile ? inFile(state.file, listing) : listing), build: wasm && { milliseconds, bytes: wasm.length } };
}

function optimiseButton(page: Page): HTMLElement {
  const optimise = async () => (await import("./binaryen.js")).showOptimised(page);
  const label = make("span", "", make("span", "when-wide", "Optimise with "), "Binaryen");
  const made = button("quiet", () => orNotify(page.store, "Nothing was optimised", optimise), label);
  return Object.assign(made, { ariaLabel: "Optimise with Binaryen" });
}

export function mount(page: Page, panel: HTMLElement): void {
  const { store } = page;
  let chosen = WAT;
  const tabs = STAGES.map((stage) =>
    Object.assign(
      button("", () => choose(stage), stage.name),
      { role: "tab" },
    ),
  );
  const list = make("div", { className: "segments", role: "tablist", ariaLabel: "Stages" }, ...tabs);
  const text = make("div", "listing");
  const message = make("div", { className: "view-body", hidden: true });
  fill(panel, make("div", "view-bar", list, optimiseButton(page)), text, message);
  const listing = new Listing(page, text);

  function showMessage(content: HTMLElement | null): void {
    text.hidden = content !== null;
    fill(message, content).hidden = content === null;
    if (content) listing.show("", [], chosen.look);
  }

  const refresh = followSource(store, "compiler", {
    ask: (state) => askFor(page, chosen, state),
    show({ text, links, build }) {
      store.update({ build });
      if (text === null) return showMessage(emptyState("The program has errors", "Run it to see them."));
      showMessage(null);
      listing.show(text, links, chosen.look);
    },
    fail: (error) => showMessage(failureState(error)),
  });

  function choose(stage: StageView): void {
    chosen = stage;
    selectTab(list, tabs[STAGES.indexOf(stage)]);
    refresh();
  }

  selectTab(list, tabs.at(-1));
  moveByArrows(list);
}
