// The end of a program's output, within limits that a page can draw quickly.
import type { Stream } from "../../web/index.js";

export interface Piece {
  /** What the user types at a prompt is shown among the output, as in a terminal. */
  stream: Stream | "stdin";
  text: string;
}

/** How to bring a view of the transcript up to date. Offsets count UTF-16 units from the start of all output. */
export interface Update {
  /** Everything before this offset has been dropped. */
  start: number;
  /** What follows the last update, or follows `start` if that is later. */
  pieces: Piece[];
}

const MOST_CHARACTERS = 200_000;
// A change of stream counts as a line, because it costs the page an element.
const MOST_LINES = 5_000;

function isLowSurrogate(unit: number): boolean {
  return unit >= 0xdc00 && unit <= 0xdfff;
}

// Finds the longest end of the text that is within the limits, starting on a whole line if it can.
function fittingEnd(text: string, characters: number, lines: number): { from: number; lines: number } {
  const earliest = Math.max(0, text.length - characters);
  let from = text.length;
  let taken = 0;
  while (from > 0 && taken < lines) {
    const lineStart = from > 1 ? text.lastIndexOf("\n", from - 2) + 1 : 0;
    if (lineStart < earliest) break;
    from = lineStart;
    taken++;
  }
  // A very long line is cut, rather than lost whole.
  if (taken < lines && from - earliest > MOST_CHARACTERS / 2) {
    from = earliest + (isLowSurrogate(text.charCodeAt(earliest)) ? 1 : 0);
  }
  return { from, lines: taken };
}

export class Transcript {
  #pieces: Piece[] = [];
  #start = 0;
  #end = 0;
  #reported = 0;

  get hasNews(): boolean {
    return this.#end > this.#reported;
  }

  append({ stream, text }: Piece): void {
    const last = this.#pieces.at(-1);
    if (last?.stream === stream) {
      last.text += text;
    } else {
      this.#pieces.push({ stream, text });
    }
    this.#end += text.length;
    // Trimming only at twice the limit spreads its cost over many writes.
    if (this.#end - this.#start > 2 * MOST_CHARACTERS) this.#trim();
  }

  takeUpdate(): Update {
    this.#trim();
    const pieces: Piece[] = [];
    let offset = this.#start;
    for (const { stream, text } of this.#pieces) {
      const news = text.slice(Math.max(0, this.#reported - offset));
      if (news !== "") pieces.push({ stream, text: news });
      offset += text.length;
    }
    this.#reported = this.#end;
    return { start: this.#start, pieces };
  }

  #trim(): void {
    const kept: Piece[] = [];
    let characters = 0;
    let lines = 0;
    for (const { stream, text } of this.#pieces.toReversed()) {
      const end = fittingEnd(text, MOST_CHARACTERS - characters, MOST_LINES - lines);
      if (end.from < text.length) kept.push({ stream, text: text.slice(end.from) });
      characters += text.length - end.from;
      lines += end.lines;
      if (end.from > 0) break;
    }
    this.#pieces = kept.reverse();
    this.#start = this.#end - characters;
  }
}
