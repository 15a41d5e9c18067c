// The run-time checks that were proved away, and those that remain.

import type { RunTimeCheck } from "../../web/index.js";
import { formatCount } from "../../web/wording.js";
import { fill, make } from "../dom.js";
import type { Page } from "../page.js";
import type { Mark } from "../store.js";
import { emptyState, excerpt, failureState, followSource, inFile, linkedRow, tag, withFileAsRoot } from "./parts.js";

const MOST_ROWS = 500;
const ABOUT = "Indexing, arithmetic and shifts are checked as the program runs, unless they are proved safe before.";

function markOf({ kind, proved, span }: RunTimeCheck): Mark {
  return {
    kind: proved ? "proved" : "kept",
    span,
    title: `The ${kind} check ${proved ? "is proved away" : "remains"}`,
  };
}

function group(page: Page, title: string, checks: RunTimeCheck[]): HTMLElement | false {
  const rows = checks.slice(0, MOST_ROWS).map(({ kind, proved, span }) => {
    const choose = () => page.editor.goTo(span, { focus: false });
    return make("li", "", linkedRow(span, choose, tag(proved ? "proved" : "kept", kind), " ", excerpt(page, span)));
  });
  const rest = checks.length > MOST_ROWS && make("p", "hint", "The rest are marked in the source.");
  return rows.length > 0 && make("section", "", make("h2", "", title), make("ul", "rows", ...rows), rest);
}

export function mount(page: Page, panel: HTMLElement): void {
  const { store, compiler } = page;
  const summary = make("p", "");
  const meter = make("meter", { ariaLabel: "Share of checks proved away" });
  const bar = make("div", { className: "view-bar", hidden: true }, summary, meter);
  const body = make("div", "view-body");
  fill(panel, bar, body);

  function showEmpty(state: HTMLElement): void {
    store.update({ marks: [] });
    bar.hidden = true;
    fill(body, state);
  }

  function showChecks(checks: RunTimeCheck[]): void {
    const proved = checks.filter((check) => check.proved);
    const kept = checks.filter((check) => !check.proved);
    store.update({ marks: checks.map(markOf) });
    summary.textContent = `${proved.length} of ${formatCount(checks.length, "check")} proved away`;
    meter.value = proved.length / checks.length;
    bar.hidden = false;
    fill(body, group(page, "Remaining", kept), group(page, "Proved away", proved));
  }

  followSource(store, "checks", {
    ask: async (state) => inFile(state.file, await compiler.ask("checks", withFileAsRoot(state))),
    show({ checks, hasErrors }) {
      if (hasErrors) showEmpty(emptyState("The program has errors", "Its checks are shown once they are mended."));
      else if (checks.length === 0) showEmpty(emptyState("This file needs no checks", ABOUT));
      else showChecks(checks);
    },
    fail: (error) => showEmpty(failureState(error)),
  });
}
