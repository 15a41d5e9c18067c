// The dialog of drafts and examples.
import { formatCount, messageOf } from "../../web/wording.js";
import { button, fill, iconButton, make, withCode } from "../dom.js";
import { listDrafts, loadDraft } from "../drafts.js";
import { type Example, loadExamples } from "../examples.js";
import { deleteDraft, openProgram, type Program, renameDraft } from "../programs.js";
import type { Store } from "../store.js";
import { openDialog } from "./dialogs.js";
import { askForName, confirmDeletion } from "./questions.js";

function sizeOf({ files }: Program): string {
  const texts = Object.values(files);
  const lines = texts.reduce((sum, text) => sum + text.trimEnd().split("\n").length, 0);
  return formatCount(lines, "line") + (texts.length > 1 ? ` in ${texts.length} files` : "");
}

function section(title: string, cards: HTMLElement[]): HTMLElement | false {
  return cards.length > 0 && make("section", "", make("h3", "", title), make("ul", "cards", ...cards));
}

class Gallery {
  readonly #store: Store;
  readonly #search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  readonly #sections = make("div", "");
  readonly #dialog = openDialog("Examples and drafts", "gallery", this.#search, this.#sections);
  #examples: Example[] = [];
  #note: string | null = "Loading the examples…";

  constructor(store: Store) {
    this.#store = store;
    this.#search.oninput = () => this.#draw();
    // On a phone, the keyboard would cover the list.
    if (matchMedia("(pointer: fine)").matches) this.#search.focus();
  }

  // The drafts must be within reach even when the network is not.
  async load(): Promise<void> {
    this.#draw();
    try {
      this.#examples = await loadExamples();
      this.#note = null;
    } catch (error) {
      this.#note = `The examples could not be loaded: ${messageOf(error)}`;
    }
    this.#draw();
  }

  #draw(): void {
    const query = this.#search.value.trim().toLowerCase();
    const matches = ({ title, files }: Program, category = "") =>
      [title, category, ...Object.values(files)].some((text) => text.toLowerCase().includes(query));
    const drafts = listDrafts().filter((draft) => matches(draft));
    const examples = this.#examples.filter(({ program, category }) => matches(program, category));
    const categories = [...new Set(examples.map(({ category }) => category))];
    const cardsOf = (name: string) =>
      examples.filter(({ category }) => category === name).map(({ program, summary }) => this.#card(program, summary));
    const note = this.#note ?? (drafts.length + examples.length === 0 && "Nothing matches.");
    fill(
      this.#sections,
      section(
        "Your drafts",
        drafts.reverse().map((draft) => this.#draftCard(draft)),
      ),
      ...categories.map((name) => section(name, cardsOf(name))),
      note && make("p", "hint", note),
    );
  }

  #card(program: Program, summary: string, find = () => program): HTMLElement {
    const open = () => {
      this.#dialog.close();
      openProgram(this.#store, find());
    };
    const card = button("card", open, make("strong", "", program.title), " ", make("span", "", ...withCode(summary)));
    if (program.id === this.#store.state.program.id) card.ariaCurrent = "true";
    return make("li", "", card);
  }

  #draftCard(draft: Program): HTMLElement {
    const card = this.#card(draft, sizeOf(draft), () => loadDraft(draft.id) ?? draft);
    card.append(
      iconButton("pencil", `Rename ${draft.title}`, () => this.#rename(draft)),
      iconButton("bin", `Delete ${draft.title}`, () => this.#delete(draft)),
    );
    return card;
  }

  async #rename({ id, title }: Program): Promise<void> {
    const question = { title: `Rename ${title}`, action: "Rename", value: title };
    const name = await askForName(question, (typed) => (typed === "" ? "A draft needs a name." : null));
    if (name === null) return;
    renameDraft(this.#store, id, name);
    this.#redraw();
  }

  async #delete({ id, title }: Program): Promise<void> {
    if (!(await confirmDeletion(title))) return;
    deleteDraft(this.#store, id);
    this.#redraw();
  }

  // The button that had the focus is replaced.
  #redraw(): void {
    this.#draw();
    this.#sections.querySelector("button")?.focus();
  }
}

export function showGallery(store: Store): Promise<void> {
  return new Gallery(store).load();
}
