// Drafts in localStorage, each under a key of its own, so that saving one cannot harm another.
import type { Program } from "./programs.js";

const DRAFT_PREFIX = "affinescript:draft:";
const OPEN_KEY = "affinescript:open";
const VERSION = 1;

interface StoredDraft {
  version: typeof VERSION;
  title: string;
  files: { "main.affine": string };
  stdin: string;
}

// Each draft's record as this tab last read or wrote it.
const lastSeen = new Map<string, string>();

// Storage may be blocked or full, and a record may be damaged. None of that may break the editor.
function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

function read(key: string): string | null {
  return attempt(() => localStorage.getItem(key));
}

function write(key: string, value: string): boolean {
  return attempt(() => localStorage.setItem(key, value)) !== null;
}

// A record that is damaged, or of another version, is left where it is: a later release may be able to read it.
function loadDraft(id: string): Program[] {
  const record = read(id) ?? "";
  const stored = attempt<Partial<StoredDraft>>(() => JSON.parse(record));
  if (stored?.version !== VERSION) return [];
  const { title, stdin } = stored;
  const source = stored.files?.["main.affine"];
  if (typeof title !== "string" || typeof source !== "string" || typeof stdin !== "string") return [];
  lastSeen.set(id, record);
  return [{ id, title, source, stdin }];
}

/** An id is the draft's key in storage. Ids sort by age. */
export function newDraftId(): string {
  return `${DRAFT_PREFIX}${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

export function loadDrafts(): Program[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(DRAFT_PREFIX))
    .sort()
    .flatMap(loadDraft);
}

/** Returns false if the draft could not be saved. */
export function saveDraft({ id, title, source, stdin }: Program): boolean {
  const stored: StoredDraft = { version: VERSION, title, files: { "main.affine": source }, stdin };
  const record = JSON.stringify(stored);
  const saved = write(id, record);
  if (saved) lastSeen.set(id, record);
  return saved;
}

export function changedElsewhere(id: string): boolean {
  const record = read(id);
  return record !== null && record !== lastSeen.get(id);
}

export function removeDraft(id: string): void {
  attempt(() => localStorage.removeItem(id));
  lastSeen.delete(id);
}

export function rememberOpen(id: string): void {
  write(OPEN_KEY, id);
}

export function recallOpen(): string | null {
  return read(OPEN_KEY);
}
