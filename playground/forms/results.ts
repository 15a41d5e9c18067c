// Shows what a call gave: its output, and each of its results as a value or a table.

import type { Result } from "../../web/forms.js";
import { clip, formatCount } from "../../web/wording.js";
import { make } from "../dom.js";
import type { Outcome } from "./call.js";

const MOST_ROWS = 500;
const MOST_COLUMNS = 50;
export const MOST_VALUE_CHARACTERS = 20_000;

function times<T>(count: number, next: () => T): T[] {
  return Array.from({ length: count }, next);
}

function readRow(row: Result, next: () => string): string[] {
  return times(row.kind === "array" ? Number(next()) : row.parts.length, next);
}

function cell(text: string, { type }: Result): HTMLElement {
  return make("td", type === "Int" || type === "Float" ? "number" : "", clip(text, MOST_VALUE_CHARACTERS));
}

function table(result: Result, title: string, next: () => string): HTMLElement[] {
  const row = result.kind === "array" ? result.parts[0] : result;
  const rows = times(result.kind === "array" ? Number(next()) : 1, () => readRow(row, next));
  const width = rows.reduce((most, { length }) => Math.max(most, length), row.kind === "array" ? 0 : row.parts.length);
  const columns = Array.from({ length: Math.min(width, MOST_COLUMNS) }, (_, index) => row.parts[index] ?? row.parts[0]);
  const headings = columns.map((column, index) => make("th", { scope: "col" }, column?.name || String(index)));
  const lines = rows
    .slice(0, MOST_ROWS)
    .map((texts) => make("tr", "", ...columns.map((column, index) => cell(texts[index] ?? "", column ?? row))));
  const grid = make(
    "table",
    { ariaLabel: title },
    make("thead", "", make("tr", "", ...headings)),
    make("tbody", "", ...lines),
  );
  const notes = [
    result.kind === "array" && `${formatCount(rows.length, "row")}.`,
    rows.length > MOST_ROWS && `The first ${MOST_ROWS} are shown.`,
    width > MOST_COLUMNS && `The first ${MOST_COLUMNS} of ${width} columns are shown.`,
  ];
  const note = make("p", "hint", notes.filter(Boolean).join(" "));
  if (rows.length === 0 || width === 0) return [note];
  return [make("div", { className: "form-table", tabIndex: 0, role: "group", ariaLabel: title }, grid), note];
}

/** What was printed, and why the call did not return if it did not. */
export function showOutput({ stdout, stderr }: Outcome): HTMLElement[] {
  return [make("pre", "", stdout), make("pre", "stderr", stderr)].filter(({ textContent }) => textContent !== "");
}

export function showResults(results: Result[], texts: string[]): HTMLElement[] {
  let position = 0;
  const next = () => texts[position++] ?? "";
  return results.flatMap((result) => {
    const title = result.name ? `${result.name} afterwards` : "Result";
    const caption = make("p", "form-caption", title, " ", make("code", "", result.type));
    return [
      caption,
      ...(result.kind === "text"
        ? [make("pre", "form-value", clip(next(), MOST_VALUE_CHARACTERS))]
        : table(result, title, next)),
    ];
  });
}
