// One example: its code, its buttons, and the reader's edits of it.

import { button, make } from "../dom.js";
import { countLineBreaks, type Example, inputOf, isMeantToFail, lineageOf, marksIn } from "../example.js";
import { messageOf } from "../wording.js";
import { ThemeProbe } from "./appearance.js";
import { RunControls, type Status } from "./controls.js";
import { type Edit, loadEdit, saveEdit } from "./edits.js";
import { type Parts, splitParts, withoutHiddenLines } from "./hidden-lines.js";
import { highlighted } from "./highlight.js";
import { playground, playgroundLink } from "./playground.js";

export class ExampleView implements Example {
  readonly options: Example["options"];
  readonly skippedLines = 0;
  readonly frame = make("div", { className: "frame", role: "group", ariaLabel: "Example" });
  readonly theme = new ThemeProbe(this.frame);
  readonly #key: string;
  readonly #viewsSoFar: () => ExampleView[];
  readonly #parts: Parts;
  readonly #original: Edit;
  readonly #listing = make("code", {});
  readonly #source = make("div", {}, make("pre", { tabIndex: 0 }, this.#listing));
  readonly #results = make("div", {});
  readonly #controls = new RunControls((signal, mayTakeFocus) => this.#run(signal, mayTakeFocus));
  readonly #editButton = button("", () => this.#attempt("edit", () => this.#toggleEditor()), "Edit");
  readonly #resetButton = button("", () => this.#reset(), "Reset");
  readonly #link = playgroundLink(
    () => this.#program(),
    (error) => this.#fail("open", error),
  );
  #input: HTMLTextAreaElement | null = null;
  #editor: import("./editor.js").Editor | null = null;
  #edit: Edit;
  #isHighlighted = false;
  #mayAutorun: boolean;

  /** `viewsSoFar` gives the page's examples up to this one. `key` is where its edits are kept. */
  constructor({ options, code }: Example, key: string, viewsSoFar: () => ExampleView[]) {
    this.options = options;
    this.#key = key;
    this.#viewsSoFar = viewsSoFar;
    this.#parts = splitParts(code);
    this.#original = { body: this.#parts.body, stdin: options.get("stdin") ?? "" };
    this.#edit = (this.#isEditable && loadEdit(key)) || this.#original;
    // What a reader left half written may never end, so it waits for Run.
    this.#mayAutorun = options.has("autorun") && !options.has("ignore") && !this.#isEdited;
    this.frame.append(this.#source, ...this.#makeInput(), this.#makeBar(), this.#results);
    // The page sees the keys as coming from the element and not from a field, so its shortcuts would fire.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.frame.addEventListener(type, (event) => {
        if ((event.target as Element).matches("input, textarea, canvas, [contenteditable]")) event.stopPropagation();
      });
    }
    this.#showEdit();
  }

  /** With the hidden lines, and the reader's edits. */
  get code(): string {
    return `${this.#parts.before}${this.#edit.body}\n${this.#parts.after}`;
  }

  highlight(): void {
    if (this.#isHighlighted) return;
    this.#isHighlighted = true;
    this.#showListing();
  }

  autorun(): void {
    if (this.#mayAutorun) this.#controls.run(false);
  }

  stop(): void {
    this.#controls.stop();
  }

  showLink(): void {
    this.#link.hidden = !playground.url || this.options.has("ignore");
    this.#link.href = playground.url?.href ?? "";
  }

  get #isEditable(): boolean {
    return !this.options.has("readonly") && !this.options.has("ignore");
  }

  get #isEdited(): boolean {
    return this.#edit.body !== this.#original.body || this.#edit.stdin !== this.#original.stdin;
  }

  get #isMeantToFail(): boolean {
    const { body } = this.#edit;
    return !this.#isEdited && isMeantToFail(this, /error:|panic:/.test(body) ? marksIn(body) : []);
  }

  #makeInput(): HTMLElement[] {
    if (!this.options.has("stdin")) return [];
    const rows = countLineBreaks(this.#original.stdin.trimEnd()) + 1;
    const input = make("textarea", { rows, readOnly: !this.#isEditable, spellcheck: false });
    input.oninput = () => this.#change({ stdin: input.value });
    this.#input = input;
    return [make("label", {}, "Standard input", input)];
  }

  #makeBar(): HTMLElement {
    const { runButton, stopButton, status } = this.#controls;
    return make(
      "div",
      { className: "bar" },
      ...(this.options.has("ignore") ? [] : [runButton, stopButton]),
      ...(this.#isEditable ? [this.#editButton, this.#resetButton] : []),
      button("", () => this.#attempt("copy", () => this.#copy()), "Copy"),
      status,
      this.#link,
    );
  }

  #showListing(): void {
    const text = withoutHiddenLines(this.#edit.body);
    this.#listing.replaceChildren(this.#isHighlighted ? highlighted(text) : text);
    this.frame.style.setProperty("--lines", String(countLineBreaks(text) + 1));
  }

  #showEdit(): void {
    this.#showListing();
    if (this.#input) this.#input.value = this.#edit.stdin;
    this.#editButton.ariaPressed = String(!!this.#editor);
    this.#showState();
  }

  #showState(): void {
    this.#resetButton.disabled = !this.#isEdited && !this.#results.firstChild;
    if (!this.#controls.stopButton.disabled) return;
    this.#controls.say({
      text: this.#isEdited ? "Edited" : this.#isMeantToFail ? "This example is meant to fail" : "",
    });
  }

  #change(change: Partial<Edit>): void {
    this.#edit = { ...this.#edit, ...change };
    this.#mayAutorun = false;
    const isSaved = saveEdit(this.#key, this.#isEdited ? this.#edit : null);
    this.#showState();
    if (!isSaved && this.#isEdited) this.#fail("keep your edits", "this browser's storage is full or blocked");
  }

  // An open editor takes the change as one of its own, so that Undo brings the edits back.
  #reset(): void {
    this.stop();
    this.#results.replaceChildren();
    this.#editor?.replaceText(this.#original.body);
    (this.#editor ?? this.#editButton).focus();
    this.#change(this.#original);
    this.#showEdit();
  }

  async #copy(): Promise<void> {
    await navigator.clipboard.writeText(`${this.#editor ? this.#edit.body : withoutHiddenLines(this.#edit.body)}\n`);
    this.#controls.say({ text: "Copied" });
  }

  async #toggleEditor(): Promise<void> {
    const wasOpen = !!this.#editor;
    const { Editor } = await import("./editor.js");
    // A second press while the editor was loading asked for the same as the first.
    if (wasOpen !== !!this.#editor) return;
    const block = this.#source.firstChild as HTMLElement;
    this.#editor?.destroy();
    this.#editor = wasOpen
      ? null
      : new Editor(this.#source, {
          text: this.#edit.body,
          linesBefore: countLineBreaks(this.#codeOfBases() + this.#parts.before),
          onChange: (body) => this.#change({ body }),
          onRun: () => this.#controls.run(true),
        });
    block.hidden = !wasOpen;
    this.#editor?.focus();
    this.#showEdit();
  }

  #codeOfBases(): string {
    const bases = lineageOf(this.#viewsSoFar()).slice(0, -1);
    return bases.map(({ code }) => code).join("");
  }

  #program(): { source: string; stdin: string } {
    const source = this.#codeOfBases() + this.code;
    return { source, stdin: inputOf(this.#edit.stdin, marksIn(source)) };
  }

  async #run(signal: AbortSignal, mayTakeFocus: boolean): Promise<Status> {
    this.#mayAutorun = false;
    this.#resetButton.disabled = false;
    const job = { ...this.#program(), isMeantToFail: this.#isMeantToFail, signal, mayTakeFocus };
    return (await import("./runner.js")).runExample(this.#results, job);
  }

  #attempt(verb: string, action: () => Promise<void>): void {
    action().catch((error: unknown) => this.#fail(verb, error));
  }

  #fail(verb: string, error: unknown): void {
    this.#controls.say({ text: `Could not ${verb}: ${messageOf(error)}`, failed: true });
  }
}
