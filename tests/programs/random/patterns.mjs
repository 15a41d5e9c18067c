// Random patterns: `{ text, variables, test }`, where `test` binds the variables in the frame as it goes.
import { variantText } from "./types.mjs";
import { listed } from "./values.mjs";

const WILDCARD = { text: "_", variables: [], test: () => true };

export function binding(chance, type) {
  const name = chance.name("p");
  const test = (value, frame) => {
    frame.variables[name] = value;
    return true;
  };
  return { text: name, variables: [{ name, type }], test };
}

function combined(text, parts, split) {
  const test = (value, frame) => {
    const values = split(value);
    return values !== null && parts.every((part, i) => part.test(values[i], frame));
  };
  return { text, variables: parts.flatMap(({ variables }) => variables), test };
}

export function variantPattern(chance, type, inner, tag = chance.below(type.variants.length)) {
  const parts = type.variants[tag].fields.map(inner);
  const split = (value) => (value.tag === tag ? value.fields : null);
  return combined(variantText(type.variants[tag].name, parts), parts, split);
}

// The rest is bound only where it has an element, since no array may be empty.
function arrayPattern(chance, type, inner) {
  const first = inner(type.element);
  if (chance.oneIn(2)) return combined(`[${first.text}]`, [first], (items) => (items.length === 1 ? items : null));
  const rest = binding(chance, type);
  const split = (items) => (items.length > 1 ? [items[0], items.slice(1)] : null);
  return { ...combined(`[${first.text}, ..${rest.text}]`, [first, rest], split), needs: `len(${rest.text}) > 0` };
}

function structPattern(chance, type, inner) {
  const index = chance.below(type.fields.length);
  const part = inner(type.fields[index]);
  return combined(`${type.name} { ${type.names[index]}: ${part.text}, .. }`, [part], (fields) => [fields[index]]);
}

function tuplePattern(_, type, inner) {
  const parts = type.fields.map(inner);
  return combined(`(${listed(parts)})`, parts, (fields) => fields);
}

function numberPattern(chance) {
  const low = BigInt(chance.below(6));
  return { text: `-1 | ${low}..=${low + 3n}`, variables: [], test: (n) => n === -1n || (n >= low && n <= low + 3n) };
}

function stringPattern(chance) {
  const text = chance.pick(["", "a", "bc"]);
  return { text: `"${text}"`, variables: [], test: (value) => value === text };
}

function namedPattern(chance, type, inner) {
  const [whole, shape] = [binding(chance, type), variantPattern(chance, type, inner)];
  return combined(`${whole.text} @ ${shape.text}`, [whole, shape], (value) => [value, value]);
}

const PATTERNS = {
  int: numberPattern,
  string: stringPattern,
  enum: (chance, ...rest) => (chance.oneIn(4) ? namedPattern : variantPattern)(chance, ...rest),
  array: arrayPattern,
  struct: structPattern,
  tuple: tuplePattern,
};

/** Also has `conditions`, which the arm's guard must start with. */
export function randomPattern(chance, type) {
  const conditions = [];
  const shaped = (part) => {
    const pattern = PATTERNS[part.kind]?.(chance, part, inner);
    if (pattern?.needs) conditions.push(pattern.needs);
    return pattern ?? binding(chance, part);
  };
  const inner = (part) => chance.pick([shaped, () => WILDCARD, () => binding(chance, part)])(part);
  return { ...shaped(type), conditions };
}
