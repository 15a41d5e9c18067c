// What the views have in common.

import type { Span } from "../../web/index.js";
import { messageOf } from "../../web/wording.js";
import { button, fill, make, withCode } from "../dom.js";
import { rangeOf } from "../editor/positions.js";
import type { Page } from "../page.js";
import { MAIN } from "../programs.js";
import type { State, Store, View } from "../store.js";

const TYPING_PAUSE_MILLISECONDS = 200;
const MOST_EXCERPT_CHARACTERS = 60;

/** What stands in a view that has nothing to show. Backticks mark code. */
export function emptyState(title: string, text: string): HTMLElement {
  return make("div", "empty", make("h2", "", title), make("p", "", ...withCode(text)));
}

export function failureState(error: unknown): HTMLElement {
  return emptyState("Nothing to show", messageOf(error));
}

export function tag(tone: string, text: string): HTMLElement {
  return make("span", `tag tone-${tone}`, text);
}

/** Puts the body under a bar with a button that starts a run, and gives the place in the bar for a summary of it. */
export function mountRunBar(panel: HTMLElement, body: HTMLElement, name: string, run: () => unknown): HTMLElement {
  const summary = make("p", "");
  fill(panel, make("div", "view-bar", summary, button("", run, name)), body);
  return summary;
}

export function lineOf({ file, line }: Span): string {
  return `${file === MAIN ? "line " : `${file}:`}${line}`;
}

/** A row of a list that leads to the source. The focus stays in the list, so that the keyboard can walk down it. */
export function linkedRow(span: Span, choose: () => void, ...content: (HTMLElement | string)[]): HTMLElement {
  const place = make("span", "place", lineOf(span));
  return button("row", choose, make("span", "what", ...content), " ", place);
}

/** The start of a span's text, in the file in view. */
export function excerpt({ editor }: Page, span: Span): HTMLElement {
  const { doc } = editor.view.state;
  const { from, to } = rangeOf(doc, span);
  const end = Math.min(to, doc.lineAt(from).to, from + MOST_EXCERPT_CHARACTERS);
  return make("code", "", doc.sliceString(from, end) + (end < to ? "…" : ""));
}

/**
 * The compiler tells of the root file alone, so for these views the file in view takes that place. Imports are found
 * from the root's folder, which stays the same.
 */
export function withFileAsRoot({ program, file }: State): Record<string, string> {
  return { ...program.files, [MAIN]: program.files[file] ?? "" };
}

/** Undoes `withFileAsRoot` in each span of an answer. */
export function inFile<T>(file: string, answer: T): T {
  if (file === MAIN) return answer;
  return JSON.parse(JSON.stringify(answer), (key, value) => (key === "file" && value === MAIN ? file : value));
}

/**
 * Keeps a view up to date with the source while it is chosen. An answer that has been overtaken is never shown.
 * Gives the function that asks again.
 */
export function followSource<T>(
  store: Store,
  view: View,
  { ask, show, fail }: { ask(state: State): Promise<T>; show(answer: T): void; fail(error: unknown): void },
): () => Promise<void> {
  let timer: number | undefined;
  let latest = 0;

  async function refresh(): Promise<void> {
    clearTimeout(timer);
    const turn = ++latest;
    if (store.state.view !== view) return;
    try {
      const answer = await ask(store.state);
      if (turn === latest) show(answer);
    } catch (error) {
      if (turn === latest) fail(error);
    }
  }

  store.watch(["program"], () => {
    latest++;
    clearTimeout(timer);
    timer = window.setTimeout(refresh, TYPING_PAUSE_MILLISECONDS);
  });
  store.watch(["view", "file", "opened"], refresh);
  return refresh;
}
