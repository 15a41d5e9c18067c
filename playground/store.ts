// All of the page's state. Panels watch the parts that they draw.
import type { Program } from "./programs.js";

export type View = "output" | "wat";

export interface State {
  /** What is in the editor and the input box. */
  program: Program;
  /** Counts the programs opened. An edit can change the program's id, but never this. */
  opened: number;
  drafts: Program[];
  view: View;
  /** A Run is compiling or running, so Stop has something to end. */
  busy: boolean;
  status: { text: string; failed: boolean };
  build: { milliseconds: number; bytes: number } | null;
  /** A trouble that outlasts one run, such as drafts that cannot be saved. */
  notice: string | null;
}

export class Store {
  #state: State;
  readonly #listeners: ((previous: State) => void)[] = [];

  constructor(state: State) {
    this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  update(changes: Partial<State>): void {
    const previous = this.#state;
    this.#state = { ...previous, ...changes };
    for (const listener of this.#listeners) listener(previous);
  }

  /** Calls `draw` now, and again whenever one of these parts changes. */
  watch(parts: (keyof State)[], draw: (state: State) => void): void {
    this.#listeners.push((previous) => {
      if (parts.some((part) => previous[part] !== this.#state[part])) draw(this.#state);
    });
    draw(this.#state);
  }
}
