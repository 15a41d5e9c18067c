// A form for each `pub fn` of the file in view.
import type { FormBuild } from "../../web/forms.js";
import { fill, make } from "../dom.js";
import { FormList } from "../forms/list.js";
import type { Page } from "../page.js";
import type { State } from "../store.js";
import { emptyState, failureState, followSource, withFileAsRoot } from "./parts.js";

const HOW = "Mark a function `pub`, and it gets a form here that is made from the types of its parameters.";

export function mount({ store, compiler }: Page, panel: HTMLElement): void {
  const list = new FormList(() => refresh());
  const message = make("div", "");
  let last: { files: State["program"]["files"]; file: string; build: FormBuild | null } | null = null;
  fill(
    panel,
    make("div", { className: "view-body", tabIndex: 0, role: "group", ariaLabel: "Forms" }, message, list.element),
  );

  // A new build clears the results, so none is made unless the source has changed.
  async function ask(state: State): Promise<FormBuild | null> {
    const { program, file } = state;
    if (last?.files !== program.files || last.file !== file) {
      last = { files: program.files, file, build: await compiler.ask("forms", withFileAsRoot(state)) };
    }
    return last.build;
  }

  const refresh = followSource(store, "try", {
    ask,
    show(build) {
      list.show(build, store.state.file);
      if (!build) fill(message, emptyState("The program has errors", "Its forms come back when it compiles."));
      else fill(message, build.forms.functions.length === 0 && emptyState("Try your functions", HOW));
    },
    fail(error) {
      list.show(null);
      fill(message, failureState(error));
    },
  });
  // A call of one program must not go on behind another.
  store.watch(["opened"], () => list.show(null));
}
