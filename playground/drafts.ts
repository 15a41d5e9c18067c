// Drafts in localStorage, each under a key of its own, so that saving one cannot harm another.
import { isFiles } from "../web/share.js";
import type { Program } from "./programs.js";
import { attempt, type Fields, parseFields, readText, writeText } from "./storage.js";

const PREFIX = "affinescript:draft:";
const VERSION = 2;

// Each draft's record as this tab last opened or wrote it.
const lastSeen = new Map<string, string | null>();
// What storage has refused is kept for as long as the tab lives.
const unsaved = new Map<string, Program>();

// Version 1 had one file and no arguments. A record stays as it was written until its draft is edited.
function migrate(fields: Fields): Fields {
  return fields.version === 1 ? { ...fields, version: 2, args: "" } : fields;
}

// A record that is damaged, or of a later version, is left where it is: a later release may be able to read it.
function parseDraft(id: string, record: string | null): Program | null {
  const { version, title, files, stdin, args, lesson } = migrate(parseFields(record));
  if (version !== VERSION || !isFiles(files)) return null;
  if (typeof title !== "string" || typeof stdin !== "string" || typeof args !== "string") return null;
  return { id, title, files, stdin, args, ...(typeof lesson === "string" && { lesson }) };
}

/** An id is the draft's key in storage. Ids sort by age. */
export function newDraftId(): string {
  return `${PREFIX}${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

export function isDraftId(id: string): boolean {
  return id.startsWith(PREFIX);
}

/** Oldest first, and with those of other tabs. */
export function listDrafts(): Program[] {
  const stored = attempt(() => Object.keys(localStorage).filter(isDraftId)) ?? [];
  const ids = [...new Set([...stored, ...unsaved.keys()])].sort();
  return ids.flatMap((id) => unsaved.get(id) ?? parseDraft(id, readText(id)) ?? []);
}

/** Reads a draft in order to edit it. */
export function loadDraft(id: string): Program | null {
  const kept = unsaved.get(id);
  if (kept) return kept;
  const record = readText(id);
  lastSeen.set(id, record);
  return parseDraft(id, record);
}

export function saveDraft(draft: Program): void {
  const { id, ...content } = draft;
  const record = JSON.stringify({ version: VERSION, ...content });
  if (writeText(id, record)) {
    lastSeen.set(id, record);
    unsaved.delete(id);
  } else {
    unsaved.set(id, draft);
  }
}

export function hasUnsavedDrafts(): boolean {
  return unsaved.size > 0;
}

export function changedElsewhere(id: string): boolean {
  const record = readText(id);
  return record !== null && record !== lastSeen.get(id);
}

export function removeDraft(id: string): void {
  attempt(() => localStorage.removeItem(id));
  lastSeen.delete(id);
  unsaved.delete(id);
  // That may have made room for the others.
  for (const draft of unsaved.values()) if (!changedElsewhere(draft.id)) saveDraft(draft);
}
