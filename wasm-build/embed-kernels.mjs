// Turns the kernels' relocatable object into the constant tables that compiler/wasm/link.c includes, so that the
// compiler parses nothing when it runs.
// Usage: node embed-kernels.mjs OBJECT OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import { readObject } from "./kernels/object.mjs";
import { itemAt } from "./kernels/reader.mjs";

/**
 * @typedef {import("./kernels/object.mjs").Piece} Piece
 * @typedef {import("./kernels/object.mjs").ObjectSymbol} ObjectSymbol
 */

const PROVIDED_BY_COMPILER = ["cell_layouts", "control", "file_names"];
const PADDED_LEB128 = 5;

// LLVM's types of relocation, as the kinds of link.h.
const RELOCATION_KINDS = new Map([
  [0, "INDEX"], // R_WASM_FUNCTION_INDEX_LEB
  [3, "OFFSET"], // R_WASM_MEMORY_ADDR_LEB
  [4, "ADDRESS"], // R_WASM_MEMORY_ADDR_SLEB
  [5, "WORD"], // R_WASM_MEMORY_ADDR_I32
  [7, "INDEX"], // R_WASM_GLOBAL_INDEX_LEB
]);

/** @param {Piece} piece */
function canBeLinked({ kind, name, module }) {
  if (kind === "IMPORT") return module === "wasi_snapshot_preview1";
  if (kind === "EXTERN") return PROVIDED_BY_COMPILER.includes(name);
  if (kind === "GLOBAL") return name === "__stack_pointer";
  return kind !== "OTHER";
}

/**
 * The functions in the table of entry_points.c, sorted as `strcmp` would.
 * @param {ObjectSymbol[]} symbols
 */
function findEntryPoints(symbols) {
  const table = symbols.find(({ name }) => name === "entry_points");
  if (table === undefined) throw new Error("the object has no entry_points");
  const entries = table.piece.references.map(({ symbol }) => itemAt(symbols, symbol));
  for (const { name, piece } of entries) Object.assign(piece, { name, isEntry: true });
  return entries.map(({ piece }) => piece).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * @param {ObjectSymbol[]} symbols
 * @param {Piece[]} roots
 */
function reachedFrom(symbols, roots) {
  const reached = new Set(roots);
  for (const piece of reached) {
    if (!canBeLinked(piece)) throw new Error(`the kernels need ${piece.name}, which no program has`);
    for (const { type, symbol } of piece.references) {
      if (!RELOCATION_KINDS.has(type)) throw new Error(`${piece.name} has a relocation of unsupported type ${type}`);
      reached.add(itemAt(symbols, symbol).piece);
    }
  }
  return [...reached];
}

/**
 * The C library keeps enough digits of 2/pi to reduce the angle of any `long double`. A `double` reads only the first
 * 66 groups of them.
 * @param {ObjectSymbol[]} symbols
 */
function shortenTwoOverPi(symbols) {
  const table = symbols.find(({ name }) => name === "ipio2")?.piece;
  if (table) table.bytes = table.bytes.subarray(0, 66 * Int32Array.BYTES_PER_ELEMENT);
}

/**
 * Cuts out the room that LLVM left for each number in code, and blanks it in data.
 * @param {Piece} piece
 * @param {(symbol: number) => number} linkSymbolOf
 */
function stripPadding({ bytes, references }, linkSymbolOf) {
  const kept = [];
  const relocations = [];
  let from = 0;
  for (const { type, offset, symbol, addend } of references) {
    const kind = RELOCATION_KINDS.get(type);
    kept.push(...bytes.subarray(from, offset));
    relocations.push(`{${kept.length}, RELOCATION_${kind}, ${linkSymbolOf(symbol)}, ${addend}}`);
    if (kind === "WORD") kept.push(0, 0, 0, 0);
    from = offset + (kind === "WORD" ? 4 : PADDED_LEB128);
  }
  return { bytes: [...kept, ...bytes.subarray(from)], relocations };
}

/** The arrays that the definitions point into. */
class Pools {
  /** @type {number[]} */
  bytes = [];
  /** @type {string[]} */
  relocations = [];

  /**
   * Gives the initialiser of a Fragment.
   * @param {{bytes: number[], relocations: string[]}} contents
   */
  add({ bytes, relocations }) {
    if (relocations.length === 0 && bytes.every((byte) => byte === 0)) return `{NULL, ${bytes.length}, NULL, 0}`;
    const own = `KERNEL_BYTES + ${this.bytes.length}, ${bytes.length}`;
    const references = `KERNEL_RELOCATIONS + ${this.relocations.length}, ${relocations.length}`;
    this.bytes.push(...bytes);
    this.relocations.push(...relocations);
    return `{${own}, ${references}}`;
  }
}

/**
 * The initialisers of the Definitions: the pieces, and after them their signatures.
 * @param {ObjectSymbol[]} symbols
 * @param {Piece[]} pieces
 * @param {Pools} pools
 */
function define(symbols, pieces, pools) {
  const signatures = [...new Set(pieces.flatMap(({ signature }) => (signature ? [signature] : [])))];
  const linkSymbolOf = (/** @type {number} */ symbol) => pieces.indexOf(itemAt(symbols, symbol).piece) + 1;
  const definitions = pieces.map((piece) => {
    const kind = piece.kind === "EXTERN" ? "DATA" : piece.kind;
    const name = piece.kind === "DATA" && !piece.isEntry ? "NULL" : JSON.stringify(piece.name);
    const signature = piece.signature ? pieces.length + signatures.indexOf(piece.signature) + 1 : 0;
    const fragment = pools.add(stripPadding(piece, linkSymbolOf));
    return `{DEFINITION_${kind}, ${signature}, ${piece.alignment ?? 1}, ${name}, ${fragment}}`;
  });
  for (const signature of signatures) {
    definitions.push(`{DEFINITION_SIGNATURE, 0, 1, NULL, ${pools.add({ bytes: [...signature], relocations: [] })}}`);
  }
  return definitions;
}

/** @param {ObjectSymbol[]} symbols */
function printTables(symbols) {
  const externs = PROVIDED_BY_COMPILER.flatMap((wanted) => symbols.find(({ name }) => name === wanted)?.piece ?? []);
  const entryPoints = findEntryPoints(symbols);
  shortenTwoOverPi(symbols);
  const pools = new Pools();
  const definitions = define(symbols, reachedFrom(symbols, [...externs, ...entryPoints]), pools);
  return `// Generated by wasm-build/embed-kernels.mjs.
// KERNELS starts with the data that the compiler provides, and then the entry points; each group is sorted by name.
enum { KERNEL_EXTERNS = ${externs.length}, KERNEL_ENTRY_POINTS = ${entryPoints.length} };
static const uint8_t KERNEL_BYTES[] = {\n${pools.bytes.join(",").replace(/(?:\d+,){32}/g, "$&\n")}\n};
static const Relocation KERNEL_RELOCATIONS[] = {\n${pools.relocations.join(",\n")}\n};
static const Definition KERNELS[] = {\n${definitions.join(",\n")}\n};
`;
}

const [object, output] = process.argv.slice(2);
if (object === undefined || output === undefined) throw new Error("usage: embed-kernels.mjs OBJECT OUTPUT");
writeFileSync(output, printTables(readObject(readFileSync(object))));
