// Opens, edits and deletes programs. Examples never change: the first edit of one makes a draft of it.
import {
  changedElsewhere,
  loadDrafts,
  newDraftId,
  recallOpen,
  rememberOpen,
  removeDraft,
  saveDraft,
} from "./drafts.js";
import type { State, Store } from "./store.js";

export interface Program {
  id: string;
  title: string;
  source: string;
  stdin: string;
}

// build.mjs makes this from examples/.
declare const EXAMPLES: [Program, ...Program[]];
export const examples = EXAMPLES;

const NOT_SAVED = "Your changes are not being saved: this browser's storage is full or blocked.";

function findProgram(drafts: Program[], id: string | null): Program {
  return [...drafts, ...examples].find((program) => program.id === id) ?? examples[0];
}

function fork(program: Program, drafts: Program[]): Program {
  const stem = program.title.replace(/ \(draft \d+\)$/, "");
  let number = 1;
  while (drafts.some((draft) => draft.title === `${stem} (draft ${number})`)) number++;
  return { ...program, id: newDraftId(), title: `${stem} (draft ${number})` };
}

export function isDraft(program: Program): boolean {
  return !examples.includes(program);
}

/** What was there on the last visit. */
export function restorePrograms(): Pick<State, "program" | "drafts"> {
  const drafts = loadDrafts();
  return { program: findProgram(drafts, recallOpen()), drafts };
}

export function openProgram(store: Store, id: string | null): void {
  const program = findProgram(store.state.drafts, id);
  rememberOpen(program.id);
  store.update({ program, opened: store.state.opened + 1 });
}

/** Saves at once, so that no crash or closed tab can come between an edit and its saving. */
export function editProgram(store: Store, changes: Partial<Pick<Program, "source" | "stdin">>): void {
  const { program, drafts } = store.state;
  // What another tab wrote to this draft is kept too, by moving our own work to a new one.
  const inPlace = isDraft(program) && !changedElsewhere(program.id);
  const edited = { ...(inPlace ? program : fork(program, drafts)), ...changes };
  const saved = saveDraft(edited);
  if (saved) rememberOpen(edited.id);
  store.update({
    program: edited,
    drafts: inPlace ? drafts.map((draft) => (draft.id === edited.id ? edited : draft)) : [...drafts, edited],
    notice: saved ? null : NOT_SAVED,
  });
}

export function deleteOpenDraft(store: Store): void {
  const { program, drafts } = store.state;
  removeDraft(program.id);
  store.update({ drafts: drafts.filter((draft) => draft.id !== program.id) });
  openProgram(store, null);
}
