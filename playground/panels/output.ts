// The log: what a program wrote, or why there is no program. Everything goes in as text, never as markup.
import { element } from "../dom.js";
import type { Piece, Update } from "../workers/transcript.js";

// A report is cut at its end, unlike a program's output, because the first errors are the ones to mend first.
const MOST_REPORT_LINES = 2_000;
// A reader who is this close to the end is following the output.
const FOLLOWING_DISTANCE_PIXELS = 24;

function span(className: string, text: string): HTMLSpanElement {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

function reportLine(line: string): HTMLSpanElement | string {
  const severity = /^(error|warning)\[/.exec(line)?.[1];
  return severity ? span(`headline ${severity}`, `${line}\n`) : `${line}\n`;
}

export class OutputPanel {
  readonly #log = element("output", HTMLPreElement);
  readonly #dropped = element("dropped", HTMLParagraphElement);
  // The offset, in all of the program's output, of the first character shown.
  #start = 0;

  /** Goes back to how the page opens, with a hint in place of output. */
  reset(): void {
    this.clear();
    this.#log.className = "fresh";
  }

  clear(): void {
    this.#log.replaceChildren();
    this.#log.className = "";
    this.#dropped.hidden = true;
    this.#start = 0;
  }

  showReport(report: string): void {
    const lines = report.trimEnd().split("\n");
    this.#log.append(...lines.slice(0, MOST_REPORT_LINES).map(reportLine));
    if (lines.length > MOST_REPORT_LINES) this.#log.append("\nFurther errors are not shown.\n");
  }

  apply({ start, pieces }: Update): void {
    const log = this.#log;
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOWING_DISTANCE_PIXELS;
    this.#dropBefore(start);
    for (const piece of pieces) this.#append(piece);
    if (following) log.scrollTop = log.scrollHeight;
  }

  #append({ stream, text }: Piece): void {
    const last = this.#log.lastElementChild;
    if (last?.className === stream) (last.firstChild as Text).appendData(text);
    else this.#log.append(span(stream, text));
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
