// The lesson beside the editor. It is shown for as long as the open program is an answer to it.
import type { Lesson } from "../../web/index.js";
import { button, element, fill, icon, iconButton, make, withCode } from "../dom.js";
import { loadDraft } from "../drafts.js";
import { answerTo, loadLessons, markSolved, solvedLessons, starterOf } from "../lessons.js";
import { firstExample, openProgram, type Program } from "../programs.js";
import { drawMarkdown, drawPassages } from "../prose.js";
import type { State, Store } from "../store.js";
import { showChoices } from "./choices.js";
import { openDialog } from "./dialogs.js";

function showSolution({ solution }: Lesson): void {
  openDialog("A solution", "", drawPassages([{ kind: "code", text: solution }]));
}

class Tour {
  readonly #store: Store;
  readonly #lessons: Lesson[];
  readonly #pane = element("lesson", HTMLElement);
  readonly #position = button("quiet", () => this.#showContents());
  readonly #previous = iconButton("left", "Previous lesson", () => this.#step(-1));
  readonly #next = iconButton("right", "Next lesson", () => this.#step(1));
  readonly #text = make("div", { className: "lesson-text", tabIndex: 0, role: "group", ariaLabel: "Lesson's text" });
  readonly #verdict = make("div", { className: "verdict", ariaLive: "polite" });
  #index = -1;
  // What was open before the tour.
  #left: Program = firstExample;

  constructor(store: Store, lessons: Lesson[]) {
    this.#store = store;
    this.#lessons = lessons;
    const leave = iconButton("close", "Leave the tour", () => this.#leave());
    const bar = make("div", "tab-bar", this.#position, make("span", "spacer"), this.#previous, this.#next, leave);
    fill(this.#pane, bar, this.#text, this.#verdict);
    store.watch(["program"], ({ program }) => this.#follow(program));
    store.watch(["verdict", "lesson"], (state) => this.#drawVerdict(state));
    const output = element("output-panel", HTMLDivElement);
    store.watch(["runs"], ({ busy }) => busy && output.scrollIntoView({ block: "nearest" }));
  }

  /** Goes to the first lesson that has not been solved. */
  enter(): void {
    const solved = solvedLessons();
    if (this.#index < 0) {
      this.#left = this.#store.state.program;
      this.#open(this.#lessons.find(({ id }) => !solved.has(id)) ?? this.#lessons[0]);
    }
    this.#focus();
  }

  #leave(): void {
    openProgram(this.#store, loadDraft(this.#left.id) ?? this.#left);
    element("tour", HTMLButtonElement).focus();
  }

  #open(lesson: Lesson | undefined): void {
    if (lesson) openProgram(this.#store, answerTo(lesson));
  }

  #step(by: number): void {
    this.#open(this.#lessons[this.#index + by]);
    this.#focus();
  }

  // On a phone, the panes are a column that scrolls.
  #focus(): void {
    this.#text.focus({ preventScroll: true });
    this.#pane.scrollIntoView();
  }

  #follow(program: Program): void {
    const index = this.#lessons.findIndex(({ id }) => id === program.lesson);
    if (index === this.#index) return;
    const lesson = this.#lessons[index] ?? null;
    this.#index = index;
    this.#pane.hidden = lesson === null;
    this.#store.update({ lesson });
    if (lesson) this.#draw(lesson);
  }

  #draw(lesson: Lesson): void {
    const restart = button("quiet", () => openProgram(this.#store, starterOf(lesson)), "Start again");
    const helps = make(
      "div",
      "",
      button("quiet", () => showSolution(lesson), "Show a solution"),
      restart,
    );
    const task = make("p", "", ...withCode(lesson.exercise));
    const exercise = make("div", "exercise prose", make("h3", "", "Exercise"), task, helps);
    fill(this.#text, make("h2", "", lesson.title), drawMarkdown(lesson.prose), exercise).scrollTop = 0;
    fill(this.#position, `Lesson ${this.#index + 1} of ${this.#lessons.length}`, icon("down"));
    this.#previous.disabled = this.#index === 0;
    this.#next.disabled = this.#index === this.#lessons.length - 1;
  }

  #drawVerdict({ verdict, lesson }: State): void {
    const isSolved = verdict?.fault === null;
    if (lesson && isSolved) markSolved(lesson);
    const hasNext = this.#index < this.#lessons.length - 1;
    const praise = hasNext ? "Solved." : "Solved, and that is the end of the tour.";
    const words = verdict ? (verdict.fault ?? praise) : "Each run checks your answer.";
    const onward = isSolved && hasNext && button("primary", () => this.#step(1), "Continue");
    this.#verdict.dataset.outcome = verdict ? (isSolved ? "solved" : "wrong") : "none";
    fill(this.#verdict, isSolved && icon("tick"), make("p", "", ...withCode(words)), onward);
  }

  #showContents(): void {
    const solved = solvedLessons();
    const choices = this.#lessons.map((lesson, index) => ({
      content: [
        `${index + 1}. ${lesson.title} `,
        solved.has(lesson.id) ? make("span", "tag tone-proved", "solved") : "",
      ],
      choose: () => this.#open(lesson),
    }));
    showChoices("Lessons", choices, "There are none.");
  }
}

export async function mountTour(store: Store): Promise<Tour> {
  return new Tour(store, await loadLessons());
}
