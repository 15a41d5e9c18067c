// Colours and folds the source by its tree-sitter tree, in place of the guesses of affine-language.ts.
import { foldGutter, foldKeymap, foldService } from "@codemirror/language";
import { type ChangeSet, type EditorState, type Extension, Prec, StateEffect, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { Edit, Language, Parser, type Point, Query, type Tree } from "web-tree-sitter";
import { fetchAsset } from "../assets.js";
import { icon, make } from "../dom.js";

// build.mjs takes these from compiler/grammar/queries/.
declare const HIGHLIGHTS_QUERY: string;
declare const FOLDS_QUERY: string;

interface Grammar {
  language: Language;
  highlights: Query;
  folds: Query;
}

// A parse that takes longer than this gives way to the page, and carries on afterwards.
const SLICE_MILLISECONDS = 15;
const CHUNK_LENGTH = 4096;

// By the first part of a capture's name, unless the whole name is here. Other captures keep the colour of plain text.
const COLOURS: Record<string, string> = {
  attribute: "keyword",
  boolean: "number",
  character: "string",
  comment: "comment",
  constant: "number",
  constructor: "type",
  function: "function",
  keyword: "keyword",
  number: "number",
  "punctuation.special": "keyword",
  string: "string",
  "string.escape": "keyword",
  type: "type",
  "variable.builtin": "keyword",
};

const reparsed = StateEffect.define<null>();

function colourOf(capture: string): string | undefined {
  return COLOURS[capture] ?? COLOURS[capture.split(".")[0] ?? ""];
}

function pointAt(doc: Text, offset: number): Point {
  const line = doc.lineAt(offset);
  return { row: line.number - 1, column: offset - line.from };
}

function deadline(): () => boolean {
  const end = performance.now() + SLICE_MILLISECONDS;
  return () => performance.now() > end;
}

// One edit that covers all of a transaction's changes, since nearly every transaction has just one.
function editOf(changes: ChangeSet, before: Text, after: Text): Edit {
  let startIndex = before.length;
  let oldEndIndex = 0;
  changes.iterChangedRanges((from, to) => {
    startIndex = Math.min(startIndex, from);
    oldEndIndex = to;
  });
  const newEndIndex = oldEndIndex + after.length - before.length;
  return new Edit({
    startIndex,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(before, startIndex),
    oldEndPosition: pointAt(before, oldEndIndex),
    newEndPosition: pointAt(after, newEndIndex),
  });
}

/** The tree of one editor. */
class Syntax {
  decorations: DecorationSet = Decoration.none;
  readonly #view: EditorView;
  readonly #grammar: Grammar;
  readonly #parser = new Parser();
  #tree: Tree | null = null;
  // Set while a parse is unfinished.
  #timer: number | undefined;

  constructor(view: EditorView, grammar: Grammar) {
    this.#view = view;
    this.#grammar = grammar;
    this.#parser.setLanguage(grammar.language);
    this.#parse();
    this.#highlight();
  }

  get isParsed(): boolean {
    return this.#timer === undefined;
  }

  update(update: ViewUpdate): void {
    if (update.docChanged) {
      this.#tree?.edit(editOf(update.changes, update.startState.doc, update.state.doc));
      this.#parser.reset();
      this.#parse();
    }
    if (update.docChanged || update.viewportChanged || wasReparsed(update)) this.#highlight();
  }

  destroy(): void {
    clearTimeout(this.#timer);
    this.#tree?.delete();
    this.#parser.delete();
  }

  /** The inside of the outermost foldable node that starts on this line and ends on another. */
  fold({ doc }: EditorState, from: number, to: number): { from: number; to: number } | null {
    const captures = this.#captures(this.#grammar.folds, from, to);
    const found = captures.find(({ node }) => node.startIndex >= from && node.endIndex > to);
    if (!found) return null;
    const { endIndex } = found.node;
    const end = /[)\]}]/.test(doc.sliceString(endIndex - 1, endIndex)) ? endIndex - 1 : endIndex;
    return end > to ? { from: to, to: end } : null;
  }

  #parse(): void {
    clearTimeout(this.#timer);
    const { doc } = this.#view.state;
    const read = (offset: number) => doc.sliceString(offset, offset + CHUNK_LENGTH);
    const tree = this.#parser.parse(read, this.#tree, { progressCallback: deadline() });
    this.#timer = tree ? undefined : window.setTimeout(() => this.#resume());
    if (!tree) return;
    this.#tree?.delete();
    this.#tree = tree;
  }

  #resume(): void {
    this.#parse();
    if (this.isParsed) this.#view.dispatch({ effects: reparsed.of(null) });
  }

  #captures(query: Query, from: number, to: number) {
    if (!this.#tree || !this.isParsed || from === to) return [];
    // A query counts bytes of UTF-16, though a node counts units.
    return query.captures(this.#tree.rootNode, { startIndex: 2 * from, endIndex: 2 * to });
  }

  #highlight(): void {
    // Where two patterns match one node, the later wins.
    const winners = new Map<string, { from: number; to: number; name: string; patternIndex: number }>();
    for (const range of this.#view.visibleRanges) {
      for (const { node, name, patternIndex } of this.#captures(this.#grammar.highlights, range.from, range.to)) {
        const { startIndex: from, endIndex: to } = node;
        const rival = winners.get(`${from} ${to}`)?.patternIndex ?? -1;
        if (from < to && patternIndex > rival) winners.set(`${from} ${to}`, { from, to, name, patternIndex });
      }
    }
    const marks = Array.from(winners.values(), ({ from, to, name }) =>
      Decoration.mark({ class: `syntax-${colourOf(name) ?? "plain"}` }).range(from, to),
    );
    this.decorations = Decoration.set(marks, true);
  }
}

function wasReparsed({ transactions }: ViewUpdate): boolean {
  return transactions.some(({ effects }) => effects.some((effect) => effect.is(reparsed)));
}

async function fetchBytes(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await fetchAsset(name)).arrayBuffer());
}

async function loadGrammar(): Promise<Grammar> {
  const [wasmBinary, grammar] = await Promise.all([
    fetchBytes("web-tree-sitter.wasm"),
    fetchBytes("tree-sitter-affinescript.wasm"),
  ]);
  await Parser.init({ wasmBinary });
  const language = await Language.load(grammar);
  return { language, highlights: new Query(language, HIGHLIGHTS_QUERY), folds: new Query(language, FOLDS_QUERY) };
}

function foldMarker(isOpen: boolean): HTMLElement {
  return make("span", { className: isOpen ? "fold open" : "fold", title: isOpen ? "Fold" : "Unfold" }, icon("down"));
}

/** Gives a function that makes the extension for one editor. */
export async function loadTreeSitter(): Promise<(view: EditorView) => Extension> {
  const grammar = await loadGrammar();
  const syntax = ViewPlugin.define((view) => new Syntax(view, grammar), { decorations: (self) => self.decorations });
  return (view) => [
    // This puts the colours inside underlines and marks, which they would otherwise cut into pieces.
    Prec.high(syntax),
    // The guessed colours show only while there is no tree.
    EditorView.editorAttributes.of(() => (view.plugin(syntax)?.isParsed ? { class: "parsed" } : null)),
    foldService.of((state, from, to) => view.plugin(syntax)?.fold(state, from, to) ?? null),
    foldGutter({ markerDOM: foldMarker, foldingChanged: wasReparsed }),
    keymap.of(foldKeymap),
  ];
}
