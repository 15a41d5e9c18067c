// The files as the client sees them, and the way between its positions and the compiler's.
//
// The protocol counts from 0, in UTF-16 units, ends a line at `\n`, `\r\n` or `\r`, and counts a byte-order mark that the
// client sends. The compiler counts from 1, in scalar values, ends a line only at `\n`, and skips that mark.

import type {
  Location,
  Position,
  Range,
  TextDocumentContentChangeEvent,
  TextDocumentPositionParams,
  TextEdit,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Span } from "../diagnostic.js";
import type { Place } from "../language/answers.js";
import { type Content, entriesIn, folderOf, type Workspace } from "../language/project.js";
import { countWhile } from "../search.js";
import { textOf } from "../text.js";

/** The files that are not open, by URI. */
export interface Disk {
  read(uri: string): Uint8Array | undefined;
  /** The source files and the folders in a folder, without its URI. A folder's name ends in `/`. */
  list(uri: string): string[];
}

const BYTE_ORDER_MARK = "\uFEFF";

/** Clients differ in what they escape, so a file goes by its URI with nothing escaped. */
export function nameOf(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

function escaped(name: string): string {
  return encodeURI(name).replace(/[#?]/g, encodeURIComponent);
}

function findLineStarts(text: string): number[] {
  const starts = [text.startsWith(BYTE_ORDER_MARK) ? 1 : 0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

/** The offsets of the characters that take two UTF-16 units. */
function findWideCharacters(text: string): number[] {
  return Array.from(text.matchAll(/[\u{10000}-\u{10FFFF}]/gu), (match) => match.index);
}

/** Replaces the lines from the first that differs to the last, so that a cursor outside them stays where it is. */
export function editsToMatch(document: TextDocument, text: string): TextEdit[] {
  const before = document.getText().split(/(?<=\n)/);
  const after = text.split(/(?<=\n)/);
  let start = 0;
  let end = document.getText().length;
  let same = 0;
  for (; same < before.length && before[same] === after[same]; same++) start += before[same]?.length ?? 0;
  while (Math.min(before.length, after.length) > same && before.at(-1) === after.at(-1)) {
    end -= before.pop()?.length ?? 0;
    after.pop();
  }
  const range = { start: document.positionAt(start), end: document.positionAt(end) };
  return text === document.getText() ? [] : [{ range, newText: after.slice(same).join("") }];
}

/** The protocol lets a position lie past the end of its line or of its file, and takes it to mean that end. */
function withinText(document: TextDocument, position: Position): Position {
  return document.positionAt(document.offsetAt(position));
}

// The library loses count of the lines after a change that starts past the last one.
function heldWithin(document: TextDocument, change: TextDocumentContentChangeEvent): TextDocumentContentChangeEvent {
  if (!("range" in change && change.range)) return change;
  const { start, end } = change.range;
  return { text: change.text, range: { start: withinText(document, start), end: withinText(document, end) } };
}

export class Documents implements Workspace {
  workspaceFolders: string[] = [];
  readonly open = new Map<string, TextDocument>();
  readonly #disk: Disk | undefined;
  // One answer can hold thousands of spans in a file, so what they need of it is kept until the next message.
  readonly #measured = new Map<string, { document: TextDocument; lineStarts: number[]; wide: number[] }>();

  constructor(disk?: Disk) {
    this.#disk = disk;
  }

  read(name: string): Content | undefined {
    const content = this.open.get(name)?.getText() ?? this.#disk?.read(escaped(name));
    return typeof content === "object" ? (textOf(content) ?? content) : content;
  }

  // The disk is only searched within the workspace, and beside the open files.
  list(folder: string): Set<string> {
    const open = [...this.open.keys()];
    const tops = [...this.workspaceFolders.map((uri) => nameOf(uri).replace(/\/?$/, "/")), ...open.map(folderOf)];
    const saved = tops.some((top) => top && folder.startsWith(top)) ? this.#disk?.list(escaped(folder)) : [];
    return entriesIn(folder, [...open, ...(saved ?? []).map((entry) => folder + entry)]);
  }

  add(uri: string, version: number, text: string): void {
    this.open.set(nameOf(uri), TextDocument.create(uri, "affinescript", version, text));
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const document = this.open.get(nameOf(uri));
    if (!document) return;
    for (const change of changes) TextDocument.update(document, [heldWithin(document, change)], version);
    // There may have been no change but that of the version.
    TextDocument.update(document, [], version);
  }

  forgetMeasures(): void {
    this.#measured.clear();
  }

  uriOf(name: string): string {
    return this.open.get(name)?.uri ?? escaped(name);
  }

  placeOf({ textDocument, position }: TextDocumentPositionParams): Place {
    const file = nameOf(textDocument.uri);
    const { document, lineStarts } = this.#measure(file);
    const offset = document.offsetAt(position);
    const line = Math.max(
      1,
      countWhile(lineStarts, (start) => start <= offset),
    );
    return { file, line, column: [...document.getText().slice(lineStarts[line - 1], offset)].length + 1 };
  }

  /** From the start of a word to the cursor, which may be just before it: in front of a byte-order mark. */
  rangeUpTo(word: Span, cursor: Position): Range {
    const { document } = this.#measure(word.file);
    const { start } = this.rangeOf(word);
    const end = withinText(document, cursor);
    return { start: document.offsetAt(start) < document.offsetAt(end) ? start : end, end };
  }

  rangeOf(span: Span): Range {
    const { document, lineStarts, wide } = this.#measure(span.file);
    const positionOf = (line: number, column: number) => {
      const start = lineStarts[line - 1] ?? document.getText().length;
      // Counted in scalar values, a wide character stands earlier by one for each that is before it.
      const scalars = start - countWhile(wide, (offset) => offset < start) + column - 1;
      return document.positionAt(scalars + countWhile(wide, (offset, index) => offset - index < scalars));
    };
    return { start: positionOf(span.line, span.column), end: positionOf(span.endLine, span.endColumn) };
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file), range: this.rangeOf(span) };
  }

  #measure(name: string) {
    let measured = this.#measured.get(name);
    if (!measured) {
      const content = this.read(name) ?? "";
      const text = typeof content === "string" ? content : new TextDecoder().decode(content);
      const document = this.open.get(name) ?? TextDocument.create(name, "affinescript", 0, text);
      measured = { document, lineStarts: findLineStarts(text), wide: findWideCharacters(text) };
      this.#measured.set(name, measured);
    }
    return measured;
  }
}
