// The types of the random programs. One that `moves` is not copied, and one that `lends` holds a reference.
import { variantText } from "../random/types.mjs";

const known = new Map();

// Types are compared by identity, so each is made once.
function define(text, kind, inner, details = {}) {
  const moves = inner.some((type) => type.moves);
  const lends = inner.some((type) => type.lends);
  if (!known.has(text)) known.set(text, { text, kind, moves, lends, ...details });
  return known.get(text);
}

function struct(text, fields, details = {}) {
  const parts = Object.values(fields);
  return define(text, "struct", parts, { names: Object.keys(fields), parts, ...details });
}

function enumeration(text, payloads, details = {}) {
  const variants = Object.entries(payloads).map(([name, parts]) => ({ name, parts }));
  return define(text, "enum", Object.values(payloads).flat(), { variants, ...details });
}

export const tuple = (...parts) =>
  define(`(${parts.map(({ text }) => text).join(", ")})`, "tuple", parts, { names: Object.keys(parts), parts });
export const array = (element) => define(`[${element.text}]`, "array", [element], { element });
export const option = (payload) => enumeration(`Option[${payload.text}]`, { None: [], Some: [payload] }, { payload });

export function reference(target, exclusive) {
  const text = `${exclusive ? "mut" : "ref"} ${target.text}`;
  return define(text, "reference", [], { target, exclusive, moves: exclusive, lends: true });
}

export const INT = define("Int", "int", []);
export const CLOSURE = define("() -> Int", "closure", []);

// No program reaches a field of this type, so that a resource keeps its identity and a wide struct has few places.
export const SEALED = define("String", "sealed", []);
const padding = Object.fromEntries(Array.from({ length: 13 }, (_, index) => [`pad${index}`, SEALED]));

export const RESOURCE = struct("Resource", { name: SEALED, value: INT }, { moves: true, hasDrop: true });
const GUARD = struct("Guard", { inner: RESOURCE }, { hasDrop: true });
const PAIR = struct("Pair", { left: RESOURCE, count: INT, right: RESOURCE });
const TABLE = struct("Table", { total: INT, rows: array(array(INT)) });
// More than 12 scalars are kept in a box, which the copies of a plain value share.
const WIDE = struct("Wide", { first: RESOURCE, ...padding, numbers: array(INT), pair: PAIR });
const WIDE_TABLE = struct("WideTable", { total: INT, ...padding, numbers: array(INT) });
const SLOT = enumeration("Slot", { Empty: [], One: [RESOURCE], Two: [RESOURCE, PAIR], Big: [WIDE] });

export const OPTIONS = [option(RESOURCE), option(PAIR)];
export const ARRAYS = [array(RESOURCE), array(PAIR), array(INT)];
const STRUCTS = [RESOURCE, GUARD, PAIR, TABLE, WIDE, WIDE_TABLE];
const TUPLES = [tuple(RESOURCE, RESOURCE), tuple(option(RESOURCE), array(INT), PAIR)];
export const DATA = [INT, RESOURCE, RESOURCE, PAIR, SLOT, ...STRUCTS, ...TUPLES, ...OPTIONS, ...ARRAYS];

export const fieldsText = ({ text, names }, parts) =>
  `${text} { ${parts.map((part, index) => `${names[index]}: ${part.text}`).join(", ")} }`;

export const DECLARATIONS = [
  ...STRUCTS.map((type) => `struct ${fieldsText(type, type.parts)}`),
  `enum Slot { ${SLOT.variants.map(({ name, parts }) => variantText(name, parts)).join(", ")} }`,
  'impl Drop for Resource { fn drop(mut self) { println("drop ${self}"); } }',
  'impl Drop for Guard { fn drop(mut self) { println("drop ${self}"); } }',
];
