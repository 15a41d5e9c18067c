// The log: what a program wrote, or why there is no program. Everything goes in as text, never as markup.
import type { Frame } from "../../web/index.js";
import { element, fill, isFollowed, make } from "../dom.js";
import type { Store } from "../store.js";
import type { Piece, Update } from "../workers/transcript.js";
import { CanvasPanel } from "./canvas.js";
import type { Editor } from "./editor.js";
import { codeLink } from "./explanation.js";
import { parsePlace, sourceLink, withPanicLink } from "./source-link.js";

const MOST_CALLS = 30;

export class OutputPanel {
  readonly canvas = new CanvasPanel();
  readonly #store: Store;
  readonly #editor: Editor;
  readonly #log = element("output", HTMLPreElement);
  readonly #dropped = element("dropped", HTMLParagraphElement);
  readonly #stack = element("stack", HTMLElement);
  // The offset, in all of the program's output, of the first character shown.
  #start = 0;

  constructor(store: Store, editor: Editor) {
    this.#store = store;
    this.#editor = editor;
  }

  /** Goes back to how the page opens, with a hint in place of output. */
  reset(): void {
    this.clear();
    this.#log.className = "fresh";
  }

  clear(): void {
    this.canvas.clear();
    this.#log.replaceChildren();
    this.#log.className = "";
    this.#dropped.hidden = true;
    this.#stack.hidden = true;
    this.#start = 0;
  }

  showReport(report: string): void {
    this.#log.append(
      ...report
        .trimEnd()
        .split("\n")
        .map((line) => this.#reportLine(`${line}\n`)),
    );
  }

  apply({ start, pieces }: Update): void {
    const log = this.#log;
    const following = isFollowed(log);
    this.#dropBefore(start);
    for (const piece of pieces) this.#append(piece);
    if (following) log.scrollTop = log.scrollHeight;
  }

  /** Once a run has ended, links its panic, if it had one, to the source. */
  showPanic(stack: Frame[]): void {
    const last = this.#log.lastElementChild;
    if (last?.className === "stderr") last.replaceChildren(...withPanicLink(this.#editor, last.textContent));
    if (stack.length === 0) return;
    const calls = stack.slice(0, MOST_CALLS).map((call) => this.#call(call));
    const rest = stack.length > MOST_CALLS && make("p", "", "Further calls are not shown.");
    fill(this.#stack, make("h2", "", "Call stack"), make("ol", "", ...calls), rest).hidden = false;
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  #call({ function: name, span }: Frame): HTMLElement {
    return make("li", "", make("code", "", name), " ", sourceLink(this.#editor, span));
  }

  #reportLine(line: string): HTMLElement | string {
    const [, severity, code, message = ""] = /^(error|warning)\[(\w+)(\].*)/s.exec(line) ?? [];
    if (code) return make("span", `headline ${severity}`, `${severity}[`, codeLink(this.#store, code), message);
    if (/^ *= /.test(line)) return make("span", "advice", line);
    const [, arrow, place] = /^( *(?:-->|:::) )(.+)/.exec(line) ?? [];
    const span = place && parsePlace(place);
    return arrow && span ? make("span", "", arrow, sourceLink(this.#editor, span), "\n") : line;
  }

  #append({ stream, text }: Piece): void {
    const last = this.#log.lastElementChild;
    if (last?.className === stream) (last.firstChild as Text).appendData(text);
    else this.#log.append(make("span", stream, text));
  }

  #dropBefore(start: number): void {
    let excess = start - this.#start;
    while (excess > 0 && this.#log.firstChild) {
      const text = this.#log.firstChild.firstChild as Text;
      const { length } = text;
      if (excess < length) text.deleteData(0, excess);
      else this.#log.firstChild.remove();
      excess -= length;
    }
    this.#start = start;
    this.#dropped.hidden = start === 0;
  }
}
