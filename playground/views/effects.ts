// The trace of a run: each operation, the arm that took it, and what it resumed with.

import type { TraceEvent } from "../../web/index.js";
import { formatCount } from "../../web/wording.js";
import { button, fill, make } from "../dom.js";
import type { Page } from "../page.js";
import type { Mark, State } from "../store.js";
import { emptyState, lineOf, mountRunBar } from "./parts.js";

const HOW = "A traced run lists each operation, the handler that took it and what it resumed with.";
const NONE = "Declare an `effect` and `handle` it, or open one of the examples of effects. `IO` is not traced.";
const COLUMNS = ["#", "Operation", "Handler", "Resumed with"];
const LABELS = { perform: "performed", handle: "handled", resume: "resumed" };

function textOf(event: TraceEvent): string {
  if (event.event === "perform") return `${event.effect}.${event.operation}(${event.arguments.join(", ")})`;
  return event.event === "resume" ? event.value : lineOf(event.span);
}

function summaryOf({ trace, program }: State, operations: number): string {
  if (!trace || operations === 0) return "";
  const count = `${trace.isCut ? "The first " : ""}${formatCount(operations, "operation")}`;
  return trace.files === program.files ? count : `${count}, from before your last edit`;
}

/** A row for each operation. Events are only ever added, so a long run never draws one twice. */
class TraceTable {
  readonly #page: Page;
  readonly #rows = make("tbody", "");
  readonly #operations = new Map<number, { row: HTMLTableRowElement; marks: Mark[] }>();
  readonly element = make(
    "table",
    "trace",
    make("thead", "", make("tr", "", ...COLUMNS.map((name) => make("th", { scope: "col" }, name)))),
    this.#rows,
  );
  #drawn = 0;

  constructor(page: Page) {
    this.#page = page;
  }

  get size(): number {
    return this.#operations.size;
  }

  catchUp(events: TraceEvent[]): void {
    for (const event of events.slice(this.#drawn)) this.#add(event);
    this.#drawn = events.length;
  }

  #add(event: TraceEvent): void {
    const { row, marks } = this.#operations.get(event.number) ?? this.#addRow(event.number);
    const label = event.event === "resume" ? `resumed with ${event.value}` : LABELS[event.event];
    marks.push({ kind: event.event, span: event.span, label });
    const choose = () => {
      this.#rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.ariaCurrent = "true";
      this.#page.store.update({ marks: [...marks] });
      this.#page.editor.reveal(event.span);
    };
    row.cells[1 + Object.keys(LABELS).indexOf(event.event)]?.append(button("link", choose, textOf(event)));
  }

  #addRow(number: number) {
    const cells = COLUMNS.map((_, column) => make("td", "", column === 0 && String(number)));
    const operation = { row: this.#rows.appendChild(make("tr", "", ...cells)), marks: [] as Mark[] };
    this.#operations.set(number, operation);
    return operation;
  }
}

export function mount(page: Page, panel: HTMLElement): void {
  const { store, commands } = page;
  const body = make("div", "view-body");
  const summary = mountRunBar(panel, body, "Trace a run", () => commands.run("trace"));
  let table = new TraceTable(page);

  store.watch(["trace", "busy"], ({ trace, busy, view }) => {
    if (trace?.events.length) {
      table.catchUp(trace.events);
      if (!table.element.isConnected) fill(body, table.element);
      return;
    }
    table = new TraceTable(page);
    if (view === "effects") store.update({ marks: [] });
    fill(body, trace && !busy ? emptyState("The run performed no operations", NONE) : emptyState("Watch effects", HOW));
  });
  store.watch(["trace", "program"], (state) => {
    summary.textContent = summaryOf(state, table.size);
  });
}
