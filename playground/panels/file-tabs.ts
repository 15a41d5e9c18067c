// The bar above the editor: a tab for each file, and what can be done to the one in view.
import { isFileName } from "../../web/share.js";
import { button, element, fill, make, onClick } from "../dom.js";
import { orNotify, type Page } from "../page.js";
import { editProgram, MAIN } from "../programs.js";
import type { Store } from "../store.js";
import { askForName, confirmDeletion } from "./dialogs.js";
import { moveByArrows, selectTab } from "./tab-list.js";

function withExtension(name: string): string {
  return name.endsWith(".affine") ? name : `${name}.affine`;
}

async function askForFileName(store: Store, title: string, action: string, value: string): Promise<string | null> {
  const name = await askForName({ title, action, value }, (typed) => {
    const file = withExtension(typed);
    if (!isFileName(file)) return "Use letters, digits and underscores, as in shapes or shapes/circle.";
    return file !== value && Object.hasOwn(store.state.program.files, file) ? `There is a ${file} already.` : null;
  });
  return name === null ? null : withExtension(name);
}

async function addFile({ store, editor }: Page): Promise<void> {
  const file = await askForFileName(store, "New file", "Add", "");
  if (file === null) return;
  editProgram(store, { files: { ...store.state.program.files, [file]: "" } }, { file });
  editor.view.focus();
}

async function renameFile({ store }: Page): Promise<void> {
  const old = store.state.file;
  const file = await askForFileName(store, `Rename ${old}`, "Rename", old);
  if (file === null || file === old) return;
  const entries = Object.entries(store.state.program.files).map(([name, text]) => [name === old ? file : name, text]);
  editProgram(store, { files: Object.fromEntries(entries) }, { file });
}

async function deleteFile({ store, editor }: Page): Promise<void> {
  const { file } = store.state;
  if (!(await confirmDeletion(file))) return;
  const { [file]: _deleted, ...files } = store.state.program.files;
  editProgram(store, { files }, { file: MAIN });
  editor.view.focus();
}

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
  const rename = onClick("rename-file", () => renameFile(page));
  const remove = onClick("delete-file", () => deleteFile(page));
  onClick("add-file", () => addFile(page));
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
