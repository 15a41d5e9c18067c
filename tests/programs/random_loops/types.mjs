// The types of one case. They are few, so that its variables often have the same one and share their cells.
import {
  arrayOf,
  BOOL,
  declaredEnum,
  enumOf,
  functionTo,
  INT,
  optionOf,
  STRING,
  structOf,
  sumOf,
  tupleOf,
} from "../random/types.mjs";

function showFloat(x) {
  const digits = Object.is(x, -0) ? "-0" : String(x);
  return /^-?\d+$/.test(digits) ? `${digits}.0` : digits;
}

export const FLOAT = { kind: "float", text: "Float", size: 1, show: showFloat };
export const CHAR = { kind: "char", text: "Char", size: 1, show: (bytes) => `'${bytes.replace(/['\\]/, "\\$&")}'` };

export const RANKED = { kind: "ranked", text: "Ranked", size: 1, show: ({ fields }) => fields.join("#") };

// Types are told apart by identity, so each array type is made once.
const arrays = new WeakMap();
export const arrayType = (element) => arrays.get(element) ?? arrays.set(element, arrayOf(element)).get(element);

const INTS = arrayType(INT);
const LARGEST_PART = 16;

// A list or a tree. The first variant is a leaf, and the links lie anywhere among the fields of the others.
function linkedOf(chance, part) {
  const leaf = { name: chance.name("V"), fields: chance.oneIn(4) ? [INT] : [] };
  const nodes = chance.several(1, 2, () => ({ name: chance.name("V"), fields: [INT, ...chance.several(0, 1, part)] }));
  const variants = [leaf, ...nodes];
  const type = { ...sumOf(chance.name("Linked"), variants), isLinked: true };
  for (const { fields } of nodes) chance.several(1, 2, () => fields.splice(chance.below(fields.length + 1), 0, type));
  return declaredEnum(type);
}

// A Map is too large to be a part of another type, since the evaluator cannot compare two of them.
function mapOf(key, item) {
  const show = (entries) => `{${entries.map(([k, v]) => `${key.show(k)}: ${item.show(v)}`).join(", ")}}`;
  return { kind: "map", text: `Map[${key.text}, ${item.text}]`, size: Infinity, key, item, show };
}

export const TYPE_LIBRARY = `pub struct Both[A, B] { a: A, b: B }
pub enum Chain[T] { End, Link(Int, T, Chain[T]) }`;

const bothOf = (a, b) => ({ ...structOf("Both", [a, b]), text: `Both[${a.text}, ${b.text}]`, declaration: undefined });

function chainOf(item) {
  const variants = [
    { name: "End", fields: [] },
    { name: "Link", fields: [INT, item] },
  ];
  const type = { ...sumOf(`Chain[${item.text}]`, variants), isLinked: true, isGeneric: true };
  variants[1].fields.push(type);
  return type;
}

// As in an Option, the variant that `?` returns comes first.
function resultOf(payload) {
  const variants = [
    { name: "Err", fields: [INT] },
    { name: "Ok", fields: [payload] },
  ];
  return { ...sumOf(`Result[${payload.text}, Int]`, variants), payload, isGeneric: true };
}

// A record is written and shown as a struct is, without the name.
function recordOf(name, fields) {
  const struct = structOf(name, fields);
  const declaration = struct.declaration.replace(`struct ${name}`, `type ${name} =`);
  return { ...struct, declaration, show: (values) => struct.show(values).slice(name.length + 1), isRecord: true };
}

const FUNCTION_TO_INT = functionTo(INT);
const withArray = (type) => [type, arrayType(type)];

export const ROWS = () => withArray(INTS);
export const HOLDERS = (chance, part) => withArray(structOf(chance.name("Holder"), [INTS, part(), part()]));
export const BOXED = (chance, part) =>
  withArray(structOf(chance.name("Wide"), [part(), INTS, ...chance.several(9, 12, () => INT)]));
export const LINKED = (chance, part) => [chance.oneIn(4) ? chainOf(part()) : linkedOf(chance, part)];

const TEXT = () => [...withArray(STRING), CHAR];

export const FEATURE_FAMILIES = [
  TEXT,
  TEXT,
  () => [STRING, ...withArray(CHAR)],
  () => withArray(FLOAT),
  () => withArray(FLOAT),
  () => withArray(RANKED),
  (_, part) => withArray(bothOf(part(), part())),
  (chance, part) => withArray(recordOf(chance.name("Record"), chance.several(2, 3, part))),
  (chance, part) => [chance.pick([optionOf, resultOf])(part())],
];

export const FAMILIES = [
  ...FEATURE_FAMILIES,
  ROWS,
  HOLDERS,
  BOXED,
  LINKED,
  () => withArray(BOOL),
  (_, part) => withArray(part()),
  (chance, part) => withArray(structOf(chance.name("Struct"), chance.several(1, 3, part))),
  (chance, part) => withArray(tupleOf(chance.several(2, 3, part))),
  (chance, part) => withArray(enumOf(chance, part)),
  (_, part) => withArray(optionOf(part())),
  (chance, part) => {
    const key = chance.pick([INT, INT, STRING, FLOAT]);
    return [key, mapOf(key, part())];
  },
  (_, part) => [functionTo(part())],
  () => [FUNCTION_TO_INT],
];

export function randomTypes(chance, families) {
  const types = [INT, INTS];
  const part = () =>
    chance.oneIn(3) ? INT : chance.pick(types.filter(({ size, show }) => show && size <= LARGEST_PART));
  for (const family of families) types.push(...family(chance, part));
  return [...new Set(types)];
}
