// The buttons at the top of the page, its menu, and the shortcuts that work anywhere in it.
import { onDemand } from "../assets.js";
import { element, onClick } from "../dom.js";
import { orNotify, type Page } from "../page.js";
import { MAIN, openAsDraft } from "../programs.js";
import { format, showOutline } from "./file-tabs.js";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

function mountRunning({ store, commands }: Page): void {
  const run = onClick("run", () => commands.run());
  const stop = onClick("stop", () => commands.stop());
  element("shortcut", HTMLElement).textContent = IS_APPLE ? "⌘ Enter" : "Ctrl+Enter";
  store.watch(["busy"], ({ busy }) => {
    // A disabled button would take the keyboard's place in the page with it.
    if (!busy && document.activeElement === stop) run.focus();
    stop.disabled = !busy;
  });
}

function shortcutOf(page: Page, event: KeyboardEvent): (() => unknown) | null {
  const { key, code, shiftKey, altKey } = event;
  if (document.querySelector("dialog[open]")) return null;
  if (!(event.ctrlKey || event.metaKey)) return shiftKey && altKey && code === "KeyF" ? () => format(page) : null;
  if (key === "Enter") return shiftKey ? () => page.commands.stop() : () => page.commands.run();
  return shiftKey && code === "KeyO" ? () => showOutline(page) : null;
}

function mountShortcuts(page: Page): void {
  const onKey = (event: KeyboardEvent) => {
    const action = shortcutOf(page, event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) action();
  };
  // Capturing comes before the editor, which has its own uses for some of these keys.
  addEventListener("keydown", onKey, { capture: true });
}

function mountTransfer({ store }: Page): void {
  const take = (how: "importProgram" | "addFiles", files: File[]) =>
    orNotify(store, "Nothing was imported", async () => (await import("../transfer.js"))[how](store, files));
  const chooser = element("chooser", HTMLInputElement);
  const choose = (how: "importProgram" | "addFiles") => {
    chooser.value = "";
    chooser.onchange = () => take(how, [...(chooser.files ?? [])]);
    chooser.click();
  };
  const save = async () => (await import("../transfer.js")).exportProgram(store.state.program);

  onClick("import", () => choose("importProgram"));
  onClick("add-files", () => choose("addFiles"));
  for (const id of ["export", "rescue"]) onClick(id, () => orNotify(store, "Nothing was exported", save));

  // Left to itself, the browser would leave the page to show a dropped file.
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") take("importProgram", [...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "drop"] as const) addEventListener(type, onDrag, { capture: true });
}

function mountMenu(page: Page): void {
  const { store, commands, editor } = page;
  const menu = element("menu", HTMLDivElement);
  // Closing first gives the focus back to the menu's button, from which a dialog can take and return it.
  menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
  onClick("new", () => {
    openAsDraft(store, "Untitled", { [MAIN]: "fn main() {\n  \n}\n" });
    editor.goTo({ file: MAIN, line: 2, column: 3, endLine: 2, endColumn: 3 });
  });
  onClick("download", () => commands.download());
  onClick("export-page", () => orNotify(store, "Nothing was exported", () => commands.exportPage()));
  onClick("keys", () =>
    orNotify(store, "There is no list", async () => (await import("./keys.js")).showKeys(IS_APPLE)),
  );
  mountTransfer(page);
}

function mountTourButton({ store }: Page): void {
  const failure = "The tour could not be loaded";
  const load = onDemand(async () => (await import("./tour.js")).mountTour(store));
  onClick("tour", () => orNotify(store, failure, async () => (await load()).enter()));
  store.watch(["opened"], ({ program }) => program.lesson && orNotify(store, failure, load));
}

export function mountToolbar(page: Page): void {
  const { store } = page;
  store.watch(["program"], ({ program }) => {
    element("title", HTMLSpanElement).textContent = program.title;
  });
  const showGallery = async () => (await import("./gallery.js")).showGallery(store);
  onClick("programs", () => orNotify(store, "The gallery could not be loaded", showGallery));
  mountTourButton(page);
  mountRunning(page);
  mountShortcuts(page);
  mountMenu(page);
}
