// The files as the client sees them, and the way between its positions and the compiler's.
//
// The protocol counts from 0, in UTF-16 units, ends a line at `\n`, `\r\n` or `\r`, and counts a byte-order mark that the
// client sends. The compiler counts from 1, in scalar values, ends a line only at `\n`, and skips that mark.
import type {
  Location,
  Range,
  TextDocumentContentChangeEvent,
  TextDocumentPositionParams,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Span } from "../diagnostic.js";
import type { Place } from "../language/answers.js";
import type { Workspace } from "../language/project.js";

/** The files that are not open, by URI. */
export interface Disk {
  read(uri: string): string | undefined;
  list(near: string, workspaceFolders: string[]): string[];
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

export class Documents implements Workspace {
  workspaceFolders: string[] = [];
  readonly open = new Map<string, TextDocument>();
  readonly #disk: Disk | undefined;
  // One answer can hold thousands of spans in a file, so what they need of it is kept until the next message.
  readonly #measured = new Map<string, { document: TextDocument; lineStarts: number[] }>();

  constructor(disk?: Disk) {
    this.#disk = disk;
  }

  read(name: string): string | undefined {
    const text = this.open.get(name)?.getText();
    // An editor that opens the file will not show its mark, nor count it.
    return text ?? this.#disk?.read(escaped(name))?.replace(/^\uFEFF/, "");
  }

  list(near: string): Set<string> {
    return new Set([
      ...this.open.keys(),
      ...(this.#disk?.list(escaped(near), this.workspaceFolders) ?? []).map(nameOf),
    ]);
  }

  add(uri: string, version: number, text: string): void {
    this.open.set(nameOf(uri), TextDocument.create(uri, "affinescript", version, text));
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const document = this.open.get(nameOf(uri));
    if (document) TextDocument.update(document, changes, version);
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
    const line = Math.max(1, lineStarts.findLastIndex((start) => start <= offset) + 1);
    return { file, line, column: [...document.getText().slice(lineStarts[line - 1], offset)].length + 1 };
  }

  rangeOf(span: Span): Range {
    const { document, lineStarts } = this.#measure(span.file);
    const text = document.getText();
    const positionOf = (line: number, column: number) => {
      let offset = lineStarts[line - 1] ?? text.length;
      for (let passed = 1; passed < column; passed++) offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
      return document.positionAt(offset);
    };
    return { start: positionOf(span.line, span.column), end: positionOf(span.endLine, span.endColumn) };
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file), range: this.rangeOf(span) };
  }

  #measure(name: string) {
    let measured = this.#measured.get(name);
    if (!measured) {
      const document = this.open.get(name) ?? TextDocument.create(name, "affinescript", 0, this.read(name) ?? "");
      measured = { document, lineStarts: findLineStarts(document.getText()) };
      this.#measured.set(name, measured);
    }
    return measured;
  }
}
