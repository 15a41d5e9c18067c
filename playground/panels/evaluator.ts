// The prompt under the output, with its history. What evaluates an expression is loaded when the first is entered.
import { element, onClick } from "../dom.js";
import { orNotify, type Page } from "../page.js";

const MOST_HISTORY = 200;

/** Gives the function that adds a line to it. */
function keepHistory(box: HTMLInputElement): (line: string) => void {
  const lines: string[] = [];
  let position = 0;
  let unfinished = "";
  box.addEventListener("keydown", (event) => {
    const next = position + (event.key === "ArrowUp" ? -1 : event.key === "ArrowDown" ? 1 : 0);
    if (next === position || event.isComposing) return;
    event.preventDefault();
    if (next < 0 || next > lines.length) return;
    if (position === lines.length) unfinished = box.value;
    position = next;
    box.value = lines[position] ?? unfinished;
  });
  return (line) => {
    if (lines.at(-1) !== line) lines.push(line);
    if (lines.length > MOST_HISTORY) lines.shift();
    position = lines.length;
  };
}

export function mountEvaluator(page: Page): void {
  const form = element("evaluator", HTMLFormElement);
  const box = element("expression", HTMLInputElement);
  const log = element("evaluations", HTMLDivElement);
  const remember = keepHistory(box);
  let current = new AbortController();
  const stop = onClick("stop-evaluating", () => current.abort());
  const clear = onClick("clear-evaluations", () => {
    box.focus();
    reset();
  });

  function reset(): void {
    current.abort();
    log.replaceChildren();
    log.hidden = clear.hidden = true;
  }

  async function enter(expression: string): Promise<void> {
    current.abort();
    const turn = new AbortController();
    current = turn;
    stop.hidden = log.hidden = clear.hidden = false;
    await orNotify(page.store, "The expression could not be evaluated", async () => {
      const { evaluate } = await import("../views/evaluation.js");
      if (!log.hidden) await evaluate(page, expression, log, turn.signal);
    });
    if (turn !== current) return;
    if (stop.matches(":focus")) box.focus();
    stop.hidden = true;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const expression = box.value.trim();
    if (expression === "") return;
    remember(expression);
    box.value = "";
    enter(expression);
  });
  form.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") current.abort();
  });
  page.store.watch(["opened"], reset);
}
