// The types of one random program. Each has its `text`, a `size` that keeps literals short, and, unless it holds a
// function, `show` for a value inside another.
export const INT = { kind: "int", text: "Int", size: 1, show: String };
export const BOOL = { kind: "bool", text: "Bool", size: 1, show: String };
export const STRING = { kind: "string", text: "String", size: 1, show: JSON.stringify };

const LARGEST_PART = 18;

export const showBare = (type, value) => (["string", "char"].includes(type.kind) ? value : type.show(value));
export const typed = (type, text) => `({ let typed: ${type.text} = ${text}; typed })`;
const withPayload = (name, parts) => (parts.length > 0 ? `${name}(${parts.join(", ")})` : name);

const texts = (types) => types.map(({ text }) => text);
export const variantText = (name, parts) => withPayload(name, texts(parts));
const showEach = (types, values) => types.map((type, i) => type.show(values[i]));

function madeOf(parts, type) {
  const size = parts.reduce((sum, part) => sum + part.size, 1);
  return { ...type, size, show: parts.every((part) => part.show) ? type.show : null };
}

export function arrayOf(element) {
  const show = (items) => `[${items.map((item) => element.show(item)).join(", ")}]`;
  return madeOf([element, element], { kind: "array", text: `[${element.text}]`, element, show });
}

export function tupleOf(fields) {
  const show = (values) => `(${showEach(fields, values).join(", ")})`;
  const names = fields.map((_, i) => i);
  return madeOf(fields, { kind: "tuple", text: `(${texts(fields).join(", ")})`, fields, names, show });
}

export function structOf(name, fields) {
  const names = fields.map((_, i) => String.fromCharCode("a".charCodeAt(0) + i));
  const braced = (parts) => `${name} { ${parts.map((part, i) => `${names[i]}: ${part}`).join(", ")} }`;
  const show = (values) => braced(showEach(fields, values));
  const declaration = `struct ${braced(texts(fields))}`;
  return madeOf(fields, { kind: "struct", name, text: name, fields, names, declaration, show });
}

export function sumOf(text, variants) {
  const show = ({ tag, fields }) => withPayload(variants[tag].name, showEach(variants[tag].fields, fields));
  const parts = variants.flatMap(({ fields }) => fields);
  return madeOf(parts, { kind: "enum", text, variants, show });
}

export function declaredEnum(type) {
  const spelt = type.variants.map(({ name, fields }) => variantText(name, fields));
  return Object.assign(type, { declaration: `enum ${type.text} { ${spelt.join(", ")} }` });
}

// The first variant is never recursive, so that a literal can always end.
export function enumOf(chance, part) {
  const variants = chance.several(2, 3, () => ({ name: chance.name("V"), fields: chance.several(0, 2, part) }));
  const type = sumOf(chance.name("Enum"), variants);
  if (chance.oneIn(2)) variants.at(-1).fields.push(type);
  return declaredEnum(type);
}

export function optionOf(payload) {
  const variants = [
    { name: "None", fields: [] },
    { name: "Some", fields: [payload] },
  ];
  return { ...sumOf(`Option[${payload.text}]`, variants), payload, isGeneric: true, isOption: true };
}

export function functionTo(result) {
  return { kind: "function", text: `((Int) -> ${result.text} / IO)`, size: result.size + 1, result, show: null };
}

const MAKERS = [
  (_, part) => arrayOf(part()),
  (_, part) => arrayOf(part()),
  (chance, part) => tupleOf(chance.several(2, 3, part)),
  (chance, part) => structOf(chance.name("Struct"), chance.several(1, 3, part)),
  // These lie on both sides of the size at which the compiler boxes a struct.
  (chance, part) => structOf(chance.name("Wide"), [part(), ...chance.several(9, 12, () => INT), STRING]),
  enumOf,
  (_, part) => optionOf(part()),
  (_, part) => functionTo(part()),
];

export function randomTypes(chance) {
  const types = [INT, STRING, BOOL];
  const part = () => chance.pick(types.filter(({ size }) => size <= LARGEST_PART));
  while (types.length < 10) {
    const type = chance.attempt(MAKERS, chance, part);
    if (!types.some(({ text }) => text === type.text)) types.push(type);
  }
  return types;
}
