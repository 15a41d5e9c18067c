// Versioned records in the browser's storage. It may be blocked or full, and a record may be damaged. None of that may
// break the editor. docs/playground.md lists the formats.

type Area = "localStorage" | "sessionStorage";
export type Fields = Record<string, unknown>;

const PREFIX = "affinescript:";

export function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

export function readText(key: string, area: Area = "localStorage"): string | null {
  return attempt(() => window[area].getItem(key));
}

/** Returns false if the text could not be saved. */
export function writeText(key: string, text: string, area: Area = "localStorage"): boolean {
  return attempt(() => window[area].setItem(key, text)) !== null;
}

export function parseFields(text: string | null): Fields {
  return attempt<Fields | null>(() => JSON.parse(text ?? "")) ?? {};
}

/** One of the small records that are still in their first version. It is empty if missing or unreadable. */
export function readRecord(name: "place" | "settings" | "tour", area?: Area): Fields {
  const fields = parseFields(readText(PREFIX + name, area));
  return fields.version === 1 ? fields : {};
}

/** Changes some fields of a record. One that a later release wrote is left as it is. */
export function updateRecord(name: "place" | "settings" | "tour", changes: Fields, area?: Area): void {
  const fields = parseFields(readText(PREFIX + name, area));
  if (Number(fields.version) > 1) return;
  writeText(PREFIX + name, JSON.stringify({ ...readRecord(name, area), ...changes, version: 1 }), area);
}
