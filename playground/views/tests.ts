// The results of the `@test` functions.

import type { TestResult } from "../../web/index.js";
import { formatCount } from "../../web/wording.js";
import { fill, make } from "../dom.js";
import type { Page } from "../page.js";
import { withPanicLink } from "../panels/source-link.js";
import type { State } from "../store.js";
import { emptyState, mountRunBar, tag } from "./parts.js";

const HOW = "A function of `main.affine` that is marked `@test` is a test. It fails if it panics, as `assert_eq` may.";

function resultRow({ editor }: Page, { name, passed, stdout, stderr }: TestResult): HTMLElement {
  const outcome = passed ? tag("proved", "passed") : tag("move", "failed");
  const output = !passed && make("pre", "", stdout, make("span", "stderr", ...withPanicLink(editor, stderr)));
  return make("li", "result", make("div", "what", outcome, " ", make("code", "", name)), output);
}

function content(page: Page, { tests, busy }: State): HTMLElement {
  if (tests?.length) return make("ul", "rows", ...tests.map((test) => resultRow(page, test)));
  return emptyState(tests && !busy ? "This program has no tests" : "Test your functions", HOW);
}

export function mount(page: Page, panel: HTMLElement): void {
  const body = make("div", { className: "view-body", tabIndex: 0, role: "group", ariaLabel: "Test results" });
  const summary = mountRunBar(panel, body, "Run tests", () => page.commands.run("test"));

  page.store.watch(["tests", "busy"], (state) => {
    const { tests } = state;
    const passed = tests?.filter((test) => test.passed).length;
    summary.textContent = tests?.length ? `${passed} of ${formatCount(tests.length, "test")} passed` : "";
    fill(body, content(page, state));
  });
}
