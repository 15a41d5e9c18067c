// All of the page's state. Panels watch the parts that they draw.
import type { Lesson, Span, TestResult, TraceEvent } from "../web/index.js";
import { MAIN, type Program } from "./programs.js";

export const VIEWS = ["output", "try", "tests", "ownership", "effects", "checks", "compiler"] as const;
export type View = (typeof VIEWS)[number];

/** Counted as in a Span. */
export interface Cursor {
  file: string;
  line: number;
  column: number;
}

/** Something that a view points out in the source. Its kind gives the class `mark-KIND`. */
export interface Mark {
  kind: string;
  span: Span;
  /** Marks the span's lines in place of its text. */
  wholeLines?: boolean;
  /** A word to show at the end of the span's first line. */
  label?: string;
  title?: string;
}

export interface State {
  /** What is in the editor and the input boxes. */
  program: Program;
  /** Counts the programs opened. An edit can change the program's id, but never this. */
  opened: number;
  /** The name of the file in view. */
  file: string;
  cursor: Cursor | null;
  marks: Mark[];
  /** The files that have errors. */
  faulty: string[];
  view: View;
  /** Counts the runs begun. */
  runs: number;
  /** A run is compiling or running, so Stop has something to end. */
  busy: boolean;
  /** The running program waits for a line of input. */
  prompting: boolean;
  status: { text: string; failed: boolean };
  build: { milliseconds: number; bytes: number } | null;
  /** Null until the tests have been built. */
  tests: TestResult[] | null;
  /** The events of the last traced run, and the files that it was built from. */
  trace: { events: TraceEvent[]; isCut: boolean; files: Program["files"] } | null;
  /** The lesson that the program answers. */
  lesson: Lesson | null;
  /** What the last run made of that answer. It is right if there is no fault. */
  verdict: { fault: string | null } | null;
  /** Storage has refused a draft. */
  unsaved: boolean;
  /** A trouble to show until it is dismissed, such as a damaged link. */
  notice: string | null;
}

export class Store {
  #state: State;
  readonly #listeners: (() => void)[] = [];

  constructor(program: Program) {
    this.#state = {
      program,
      opened: 0,
      file: MAIN,
      cursor: null,
      marks: [],
      faulty: [],
      view: "output",
      runs: 0,
      busy: false,
      prompting: false,
      status: { text: "Ready", failed: false },
      build: null,
      tests: null,
      trace: null,
      lesson: null,
      verdict: null,
      unsaved: false,
      notice: null,
    };
  }

  get state(): State {
    return this.#state;
  }

  update(changes: Partial<State>): void {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener();
  }

  /** Calls `draw` now, and again whenever one of these parts changes. It may update the store in its turn. */
  watch(parts: (keyof State)[], draw: (state: State) => void): void {
    let drawn = this.#state;
    this.#listeners.push(() => {
      if (parts.every((part) => drawn[part] === this.#state[part])) return;
      drawn = this.#state;
      draw(drawn);
    });
    draw(drawn);
  }
}
