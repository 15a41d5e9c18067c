// The life of the variable under the cursor, in a list and in the source.
import type { OwnershipEvent, Span, VariableFacts } from "../../web/index.js";
import { button, fill, make } from "../dom.js";
import { contains, joinSpans } from "../editor/positions.js";
import type { Page } from "../page.js";
import type { Cursor, Mark } from "../store.js";
import { emptyState, failureState, followSource, inFile, linkedRow, tag, withFileAsRoot } from "./parts.js";

/** One thing that happens to a variable. */
interface Step {
  kind: string;
  word: string;
  span: Span;
  place: string;
  note?: string;
}

const MOST_LISTED = 500;
const HOW = "Put the cursor on a variable to see where it lives, and where it is borrowed, moved and dropped.";

const WORDS: Record<OwnershipEvent["kind"], string> = {
  borrow: "borrowed",
  borrow_mut: "borrowed as mut",
  move: "moved",
  assign: "assigned",
  drop: "dropped",
};

const KINDS: Record<VariableFacts["kind"], string> = {
  value: "A value: using it makes a copy, so it stays usable.",
  resource: "A resource: it has one owner, and is dropped unless it has moved.",
  linear: "Linear: it must be used exactly once on every path.",
  reference: "A reference: what it points to belongs to another.",
};

function noteOf(event: OwnershipEvent): string | undefined {
  if (event.kind === "drop") return event.conditional ? "unless it has moved" : undefined;
  const lastLine = "lastUse" in event ? event.lastUse.span.endLine : 0;
  return lastLine > event.span.line ? `until line ${lastLine}` : undefined;
}

function stepsOf({ name, span, scopeEnd, events }: VariableFacts): Step[] {
  const middle = events.map((event) => ({ ...event, word: WORDS[event.kind], note: noteOf(event) }));
  const isDroppedAtEnd = events.some((event) => event.kind === "drop" && event.span.line === scopeEnd.span.line);
  const end = isDroppedAtEnd ? [] : [{ kind: "end", word: "scope ends", span: scopeEnd.span, place: name }];
  return [{ kind: "create", word: "created", span, place: name }, ...middle, ...end];
}

function marksOf(variable: VariableFacts): Mark[] {
  const life = { kind: "life", span: joinSpans(variable.span, variable.scopeEnd.span), wholeLines: true };
  const loans = variable.events.flatMap((event) =>
    "lastUse" in event && event.lastUse.span.endLine > event.span.line
      ? [{ kind: "loan", span: joinSpans(event.span, event.lastUse.span), wholeLines: true }]
      : [],
  );
  const labelled = new Set<string>();
  const steps = stepsOf(variable).map(({ kind, span, word }) => {
    const isFirst = !labelled.has(`${span.line} ${word}`);
    labelled.add(`${span.line} ${word}`);
    return { kind, span, ...(isFirst && { label: word }) };
  });
  return [life, ...loans, ...steps];
}

// The language server knows which declaration a name means.
async function variableAt({ editor }: Page, variables: VariableFacts[], cursor: Cursor) {
  const declaredAt = (place: Cursor | null) => place && variables.find(({ span }) => contains(span, place));
  return declaredAt(cursor) ?? declaredAt(await (await editor.language()).definitionAtCursor(editor.view));
}

function story({ editor }: Page, variable: VariableFacts): HTMLElement {
  const rows = stepsOf(variable)
    .slice(0, MOST_LISTED)
    .map(({ kind, word, span, place, note }) => {
      const content = [tag(kind, word), " ", make("code", "", place), " ", make("span", "note", note ?? "")];
      return make(
        "li",
        "",
        linkedRow(span, () => editor.reveal(span), ...content),
      );
    });
  const type = make("span", "syntax-type", variable.type);
  const heading = make("h2", "subject", make("code", "", `${variable.name}: `, type));
  return make("section", "", heading, make("p", "hint", KINDS[variable.kind]), make("ol", "rows", ...rows));
}

function index({ editor }: Page, variables: VariableFacts[]): HTMLElement {
  const groups = new Map<string, HTMLElement>();
  for (const { name, span, kind, function: owner } of variables.slice(0, MOST_LISTED)) {
    const chip = button(`chip ${kind}`, () => editor.goTo(span, { focus: false }), name);
    chip.title = KINDS[kind];
    const group = groups.get(owner) ?? make("dd", "");
    groups.set(owner, group);
    group.append(chip);
  }
  const entries = [...groups].flatMap(([owner, chips]) => [make("dt", "", make("code", "", owner)), chips]);
  return make("section", "", make("h2", "", "Variables"), make("dl", "variables", ...entries));
}

export function mount(page: Page, panel: HTMLElement): void {
  const { store, compiler } = page;
  const chosen = make("div", "");
  const all = make("div", "");
  const body = make("div", "view-body", chosen, all);
  fill(panel, body);
  let known: { variables: VariableFacts[]; files: unknown } | null = null;
  let shown: VariableFacts | null | undefined;

  // Facts about an older text would mark the wrong places.
  const isCurrent = () => store.state.view === "ownership" && known?.files === store.state.program.files;

  async function followCursor(): Promise<void> {
    const { cursor } = store.state;
    const facts = known;
    if (!facts || !isCurrent()) return;
    const variable = (cursor && (await variableAt(page, facts.variables, cursor).catch(() => null))) ?? null;
    if (facts !== known || !isCurrent() || cursor !== store.state.cursor || variable === shown) return;
    shown = variable;
    store.update({ marks: variable ? marksOf(variable) : [] });
    fill(chosen, variable ? story(page, variable) : emptyState("Follow a variable", HOW));
    body.scrollTop = 0;
  }

  followSource(store, "ownership", {
    ask: async (state) => inFile(state.file, await compiler.ask("ownership", withFileAsRoot(state))),
    show(variables) {
      known = { variables, files: store.state.program.files };
      shown = undefined;
      fill(all, variables.length > 0 && index(page, variables));
      followCursor();
    },
    fail(error) {
      known = null;
      store.update({ marks: [] });
      fill(chosen, failureState(error));
      fill(all);
    },
  });
  store.watch(["cursor"], followCursor);
}
