// Opens, edits and deletes programs. Examples and shared programs never change: the first edit makes a draft.
import {
  changedElsewhere,
  hasUnsavedDrafts,
  isDraftId,
  listDrafts,
  loadDraft,
  newDraftId,
  removeDraft,
  saveDraft,
} from "./drafts.js";
import type { State, Store } from "./store.js";

export interface Program {
  id: string;
  title: string;
  files: Record<string, string>;
  stdin: string;
  /** As they would be typed in a shell. */
  args: string;
  /** The lesson of the tour that this program answers. */
  lesson?: string;
}

export const MAIN = "main.affine";

// build.mjs makes this from examples/. The other examples are loaded when they are wanted.
declare const FIRST_EXAMPLE: Program;
export const firstExample = FIRST_EXAMPLE;

function fork(program: Program): Program {
  const titles = listDrafts().map(({ title }) => title);
  const stem = program.title.replace(/ \(draft \d+\)$/, "");
  let number = 1;
  while (titles.includes(`${stem} (draft ${number})`)) number++;
  return { ...program, id: newDraftId(), title: `${stem} (draft ${number})` };
}

export function openProgram(store: Store, program: Program, file = MAIN): void {
  const shown = Object.hasOwn(program.files, file) ? file : MAIN;
  store.update({ program, opened: store.state.opened + 1, file: shown, cursor: null, marks: [], faulty: [] });
}

/** Opens files that exist nowhere else in the page, so they are saved at once. */
export function openAsDraft(store: Store, title: string, files: Program["files"]): void {
  const draft = fork({ id: "", title, files, stdin: "", args: "" });
  saveDraft(draft);
  openProgram(store, draft);
  store.update({ unsaved: hasUnsavedDrafts() });
}

/** Saves at once, so that no crash or closed tab can come between an edit and its saving. */
export function editProgram(store: Store, changes: Partial<Omit<Program, "id">>, also: Partial<State> = {}): void {
  const { program } = store.state;
  // What another tab wrote to this draft is kept too, by moving our own work to a new one.
  const inPlace = isDraftId(program.id) && !changedElsewhere(program.id);
  const edited = { ...(inPlace ? program : fork(program)), ...changes };
  saveDraft(edited);
  store.update({ ...also, program: edited, unsaved: hasUnsavedDrafts() });
}

export function renameDraft(store: Store, id: string, title: string): void {
  if (id === store.state.program.id) {
    editProgram(store, { title });
    return;
  }
  const draft = loadDraft(id);
  if (draft) saveDraft({ ...draft, title });
  store.update({ unsaved: hasUnsavedDrafts() });
}

export function deleteDraft(store: Store, id: string): void {
  removeDraft(id);
  store.update({ unsaved: hasUnsavedDrafts() });
  if (id === store.state.program.id) openProgram(store, firstExample);
}
