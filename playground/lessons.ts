// The tour's lessons, which build.mjs gathers from examples/tour/, and how far the reader has come.
import type { Lesson } from "../web/index.js";
import { fetchAsset, onDemand } from "./assets.js";
import { listDrafts, loadDraft } from "./drafts.js";
import { MAIN, type Program } from "./programs.js";
import { readRecord, updateRecord } from "./storage.js";

const ID_PREFIX = "tour/";

// This keeps the progress of a visit on which storage is blocked.
const solvedHere = new Set<string>();

export const loadLessons = onDemand<Lesson[]>(async () => (await fetchAsset("tour.json")).json());

export function isStarterId(id: string): boolean {
  return id.startsWith(ID_PREFIX);
}

export function starterOf({ id, title, starter }: Lesson): Program {
  return { id: ID_PREFIX + id, title: `Tour: ${title}`, files: { [MAIN]: starter }, stdin: "", args: "", lesson: id };
}

/** The reader's latest answer, or else the starter. */
export function answerTo(lesson: Lesson): Program {
  const draft = listDrafts().findLast((candidate) => candidate.lesson === lesson.id);
  return (draft && loadDraft(draft.id)) ?? starterOf(lesson);
}

export function solvedLessons(): Set<unknown> {
  const { solved } = readRecord("tour");
  return new Set([...(Array.isArray(solved) ? solved : []), ...solvedHere]);
}

export function markSolved({ id }: Lesson): void {
  solvedHere.add(id);
  updateRecord("tour", { solved: [...solvedLessons()] });
}
