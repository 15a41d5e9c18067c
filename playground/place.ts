// Decides which program the page opens with, and keeps the address and the storage in step with what is open.
// Nothing here runs a program.

import { decodeShare, encodeShare } from "../web/share.js";
import { messageOf } from "../web/wording.js";
import { isDraftId, loadDraft } from "./drafts.js";
import { loadExamples } from "./examples.js";
import { isStarterId, loadLessons, starterOf } from "./lessons.js";
import { orNotify } from "./page.js";
import { firstExample, openProgram, type Program } from "./programs.js";
import { type Fields, readRecord, readText, updateRecord } from "./storage.js";
import type { Store } from "./store.js";

const SHARED_ID = "shared";
// Before the place had a version, it was a bare id under this key.
const UNVERSIONED_KEY = "affinescript:open";
// Marks an entry of the history whose link this page made, so that a reload goes back to the draft and not to a copy.
const OWN_LINK = "own link";

// The program that the address's fragment stands for.
let linked: Program | null = null;

// A tab that is reloaded, or was discarded, goes back to its own place. A new one goes to the last of any tab.
function recallPlace(): Fields {
  const places = [readRecord("place", "sessionStorage"), readRecord("place")];
  return places.find(({ id }) => id) ?? { id: readText(UNVERSIONED_KEY) };
}

function rememberPlace(id: string, file: string): void {
  if (id === SHARED_ID) return;
  updateRecord("place", { id, file }, "sessionStorage");
  updateRecord("place", { id, file });
}

async function findProgram(id: string): Promise<Program | null> {
  if (isDraftId(id)) return loadDraft(id);
  if (id === firstExample.id) return null;
  if (isStarterId(id)) return (await loadLessons()).map(starterOf).find((program) => program.id === id) ?? null;
  return (await loadExamples()).find(({ program }) => program.id === id)?.program ?? null;
}

async function openLastPlace(store: Store): Promise<void> {
  const { id, file } = recallPlace();
  const program = typeof id === "string" && (await findProgram(id));
  if (program) openProgram(store, program, String(file));
}

async function openLink(store: Store): Promise<boolean> {
  try {
    const shared = await decodeShare(location.hash);
    if (!shared) return false;
    linked = { id: SHARED_ID, title: "Shared program", ...shared };
    openProgram(store, linked);
    store.update({ notice: null });
    return true;
  } catch (error) {
    linked = null;
    store.update({ notice: messageOf(error) });
    return false;
  }
}

// An address must not show a link to something other than what is in the editor.
function dropStaleLink(program: Program): void {
  if (program === linked || location.hash === "") return;
  history.replaceState(null, "", location.pathname + location.search);
}

export async function restorePlace(store: Store): Promise<void> {
  const isOwnLink = history.state === OWN_LINK;
  if (isOwnLink || !(await openLink(store))) {
    await orNotify(store, "The last program could not be opened", () => openLastPlace(store));
  }
  if (isOwnLink) linked = store.state.program;
  store.watch(["program", "file"], ({ program, file }) => {
    rememberPlace(program.id, file);
    dropStaleLink(program);
  });
  addEventListener("hashchange", () => openLink(store));
}

/** Gives a link to the open program, and puts it in the address bar too. */
export async function makeLink(store: Store): Promise<string> {
  const { program } = store.state;
  const link = new URL(await encodeShare(program), location.href).href;
  if (program === store.state.program) {
    linked = program;
    history.replaceState(program.id === SHARED_ID ? null : OWN_LINK, "", link);
  }
  return link;
}
