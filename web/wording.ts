// Errors, counts and long texts, as messages word them.

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Cuts a text that has more than `most` UTF-16 units, but never in the middle of a character. */
export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/\p{Surrogate}$/u, "")}…` : text;
}
