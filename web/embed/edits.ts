// Keeps a reader's edits in the browser's storage, which may be blocked or full.

export interface Edit {
  body: string;
  stdin: string;
}

const VERSION = 1;

// FNV-1a, of 32 bits.
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** An edit belongs to a text and not to a place, so it stays with its example when others are added around it. */
export function keyOf(code: string, earlierTwins: number): string {
  return `affinescript-example:${location.pathname}:${hashOf(code)}:${earlierTwins}`;
}

export function loadEdit(key: string): Edit | null {
  try {
    const { version, body, stdin } = JSON.parse(localStorage.getItem(key) ?? "{}");
    return version === VERSION && typeof body === "string" && typeof stdin === "string" ? { body, stdin } : null;
  } catch {
    return null;
  }
}

/** Null forgets the edit. Gives false if the storage refused. */
export function saveEdit(key: string, edit: Edit | null): boolean {
  try {
    if (edit) localStorage.setItem(key, JSON.stringify({ version: VERSION, ...edit }));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
