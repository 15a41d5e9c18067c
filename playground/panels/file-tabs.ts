// The bar above the editor: a tab for each file, and what can be done to the one in view.
import { button, element, fill, make, onClick } from "../dom.js";
import { orNotify, type Page } from "../page.js";
import { MAIN } from "../programs.js";
import type { Store } from "../store.js";
import { moveByArrows, selectTab } from "./tab-list.js";

export function format({ store, compiler, editor }: Page): Promise<void> {
  return orNotify(store, "The file could not be formatted", async () => {
    const { view } = editor;
    const { formatFile } = await import("../editor/format.js");
    const status = await formatFile(compiler, view);
    if (!store.state.busy) store.update({ status });
  });
}

export function showOutline({ store, editor }: Page): Promise<void> {
  return orNotify(store, "There is no outline", async () => (await editor.language()).showOutline(editor.view));
}

function fileTab(store: Store, file: string): HTMLButtonElement {
  const fault = make("span", { className: "fault", role: "img", ariaLabel: "has errors" });
  const tab = button("", () => store.update({ file }), file, fault);
  return Object.assign(tab, { role: "tab", value: file });
}

export function mountFileTabs(page: Page): void {
  const { store } = page;
  const list = element("files", HTMLDivElement);
  const panel = element("editor", HTMLDivElement);
  const act = (action: "addFile" | "renameFile" | "deleteFile") =>
    orNotify(store, "No file was changed", async () => (await import("./file-actions.js"))[action](page));
  const rename = onClick("rename-file", () => act("renameFile"));
  const remove = onClick("delete-file", () => act("deleteFile"));
  onClick("add-file", () => act("addFile"));
  onClick("format", () => format(page));
  onClick("outline", () => showOutline(page));
  moveByArrows(list);

  let tabs: HTMLButtonElement[] = [];
  store.watch(["program", "file", "faulty"], ({ program, file, faulty }) => {
    const names = Object.keys(program.files);
    // Most edits leave the tabs alone, and one of them may have the focus.
    if (names.join() !== tabs.map((tab) => tab.value).join()) {
      tabs = names.map((name) => fileTab(store, name));
      fill(list, ...tabs);
    }
    for (const tab of tabs) tab.classList.toggle("faulty", faulty.includes(tab.value));
    selectTab(list, tabs[names.indexOf(file)]);
    panel.ariaLabel = file;
    rename.hidden = remove.hidden = file === MAIN;
  });
}
