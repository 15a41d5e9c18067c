// Reads a relocatable wasm object, as LLVM writes it, into a graph of functions and data.
import { itemAt, Reader } from "./reader.mjs";

/**
 * A function, an import, a variable or a constant. An `EXTERN` is data that the object leaves undefined.
 * @typedef {object} Piece
 * @property {"FUNCTION" | "IMPORT" | "DATA" | "EXTERN" | "GLOBAL" | "OTHER"} kind
 * @property {string} name
 * @property {Uint8Array} bytes
 * @property {Reference[]} references
 * @property {Uint8Array} [signature] encoded as in a type section
 * @property {string} [module] where an import comes from
 * @property {number} [alignment]
 * @property {boolean} [isEntry] the compiler can ask for it by name
 *
 * @typedef {{name: string, piece: Piece}} ObjectSymbol
 * @typedef {{type: number, offset: number, symbol: number, addend: number}} Reference
 * @typedef {{start: number, bytes: Uint8Array}} Extent
 */

const SECTION = { custom: 0, type: 1, import: 2, function: 3, code: 10, data: 11 };
const IMPORT = { function: 0, table: 1, memory: 2, global: 3 };
const LINKING = { segments: 5, constructors: 6, symbols: 8 };
const SYMBOL = { function: 0, data: 1, global: 2, section: 3 };
const FLAG = { undefined: 0x10, explicitName: 0x40 };
// The types of relocation that hold an address or an offset.
const TYPES_WITH_ADDEND = new Set([3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25]);
const NO_BYTES = new Uint8Array();

/**
 * Gives a reader for the section with a number, or the custom section with a name. A missing one is an empty vector.
 * @param {Reader} reader
 */
function splitSections(reader) {
  /** @type {Map<number | string, Reader>} */
  const sections = new Map();
  while (!reader.isAtEnd) {
    const id = reader.byte();
    const section = new Reader(reader.sized());
    sections.set(id === SECTION.custom ? section.name() : id, section);
  }
  return (/** @type {number | string} */ key) => sections.get(key) ?? new Reader(Uint8Array.of(0, 0));
}

/** @param {Reader} reader */
function readSignature(reader) {
  const start = reader.offset;
  reader.byte();
  reader.sized();
  reader.sized();
  return reader.bytes.subarray(start, reader.offset);
}

/**
 * @param {Reader} reader
 * @param {Uint8Array[]} signatures
 * @returns {Piece}
 */
function readImport(reader, signatures) {
  const common = { module: reader.name(), name: reader.name(), bytes: NO_BYTES, references: [] };
  const kind = reader.byte();
  if (kind === IMPORT.function) return { ...common, kind: "IMPORT", signature: itemAt(signatures, reader.unsigned()) };
  if (kind !== IMPORT.memory) reader.byte();
  const flags = reader.byte();
  if (kind === IMPORT.global) return { ...common, kind: "GLOBAL" };
  reader.unsigned();
  if (flags & 1) reader.unsigned();
  return { ...common, kind: "OTHER" };
}

/**
 * @param {Reader} reader
 * @returns {Extent}
 */
function readExtent(reader) {
  const bytes = reader.sized();
  return { start: reader.offset - bytes.length, bytes };
}

/** @param {Reader} reader */
function readSegment(reader) {
  // A segment that is not passive starts with `i32.const`, its address and `end`.
  if (reader.unsigned() === 0) {
    reader.byte();
    reader.signed();
    reader.byte();
  }
  return readExtent(reader);
}

/**
 * @param {Reader} reader
 * @returns {Reference[]}
 */
function readReferences(reader) {
  reader.unsigned();
  return reader.vector(() => {
    const place = { type: reader.byte(), offset: reader.unsigned(), symbol: reader.unsigned() };
    return { ...place, addend: TYPES_WITH_ADDEND.has(place.type) ? reader.signed() : 0 };
  });
}

/**
 * An extent's bytes, and the references inside it, with offsets counted from its start.
 * @param {Extent} extent
 * @param {Reference[]} all
 */
function contentsOf({ start, bytes }, all) {
  const references = all
    .filter(({ offset }) => offset >= start && offset < start + bytes.length)
    .map((reference) => ({ ...reference, offset: reference.offset - start }));
  return { bytes, references: references.sort((a, b) => a.offset - b.offset) };
}

/**
 * The functions by index, and the globals, all of which are imported.
 * @param {ReturnType<typeof splitSections>} section
 */
function readFunctionsAndGlobals(section) {
  const [types, imports] = [section(SECTION.type), section(SECTION.import)];
  const [declarations, code] = [section(SECTION.function), section(SECTION.code)];
  const signatures = types.vector(() => readSignature(types));
  const imported = imports.vector(() => readImport(imports, signatures));
  const declared = declarations.vector(() => itemAt(signatures, declarations.unsigned()));
  const references = readReferences(section("reloc.CODE"));
  const functions = imported.filter(({ kind }) => kind === "IMPORT");
  for (const [index, body] of code.vector(() => readExtent(code)).entries()) {
    functions.push({ kind: "FUNCTION", name: "", signature: itemAt(declared, index), ...contentsOf(body, references) });
  }
  return { functions, globals: imported.filter(({ kind }) => kind === "GLOBAL") };
}

/**
 * Gives a function that cuts a piece out of a segment. Aliases get the same piece.
 * @param {ReturnType<typeof splitSections>} section
 * @param {Reader} descriptions
 */
function dataCutter(section, descriptions) {
  const data = section(SECTION.data);
  const segments = data.vector(() => readSegment(data));
  const references = readReferences(section("reloc.DATA"));
  const alignments = descriptions.vector(() => {
    descriptions.name();
    const alignment = 2 ** descriptions.unsigned();
    descriptions.unsigned();
    return alignment;
  });
  /** @type {Map<string, Piece>} */
  const pieces = new Map();
  return (/** @type {string} */ name, /** @type {Reader} */ reader) => {
    const [index, offset, size] = [reader.unsigned(), reader.unsigned(), reader.unsigned()];
    const { start, bytes } = itemAt(segments, index);
    const contents = contentsOf({ start: start + offset, bytes: bytes.subarray(offset, offset + size) }, references);
    const key = `${index} ${offset} ${size}`;
    const piece = pieces.get(key) ?? { kind: "DATA", name, alignment: itemAt(alignments, index), ...contents };
    pieces.set(key, piece);
    return piece;
  };
}

/**
 * @param {Reader} reader
 * @param {ReturnType<typeof readFunctionsAndGlobals>} indexed
 * @param {ReturnType<typeof dataCutter>} cutData
 * @returns {ObjectSymbol}
 */
function readSymbol(reader, { functions, globals }, cutData) {
  const [kind, flags] = [reader.byte(), reader.unsigned()];
  const isDefined = !(flags & FLAG.undefined);
  const empty = { bytes: NO_BYTES, references: [] };
  if (kind === SYMBOL.data) {
    const name = reader.name();
    return { name, piece: isDefined ? cutData(name, reader) : { kind: "EXTERN", name, ...empty } };
  }
  const index = reader.unsigned();
  const name = kind !== SYMBOL.section && (isDefined || flags & FLAG.explicitName) ? reader.name() : "";
  if (kind === SYMBOL.global && !isDefined) return { name, piece: itemAt(globals, index) };
  if (kind !== SYMBOL.function) return { name, piece: { kind: "OTHER", name, ...empty } };
  const piece = itemAt(functions, index);
  piece.name ||= name;
  return { name, piece };
}

/**
 * The object's symbol table, which is what a reference's `symbol` indexes.
 * @param {Uint8Array} bytes
 */
export function readObject(bytes) {
  const section = splitSections(new Reader(bytes.subarray(8)));
  const linking = section("linking");
  if (linking.unsigned() !== 2) throw new Error("the object is not in version 2 of the linking format");
  const subsection = splitSections(linking);
  if (subsection(LINKING.constructors).unsigned() > 0) throw new Error("the kernels must have no constructors");
  const indexed = readFunctionsAndGlobals(section);
  const cutData = dataCutter(section, subsection(LINKING.segments));
  const symbols = subsection(LINKING.symbols);
  return symbols.vector(() => readSymbol(symbols, indexed, cutData));
}
