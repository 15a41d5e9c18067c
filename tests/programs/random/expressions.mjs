// Random expressions of a given type. A maker that does not apply returns nothing.
import { binding, randomPattern } from "./patterns.mjs";
import { declaring, deeper, findPlace, freezing, read, showable, write } from "./scope.mjs";
import { block } from "./statements.mjs";
import { BOOL, INT, STRING, typed, variantText } from "./types.mjs";
import { bounded, catching, compare, insist, Jump, listed, runAll } from "./values.mjs";

export const constant = (text, value) => ({ text, run: () => value });
export const applying = (text, parts, operate) => ({ text, run: (frame) => operate(...runAll(parts, frame)) });
export const operands = (scope, types) => types.map((type) => expression(scope, type));

function structLiteral(scope, type) {
  const updates = scope.depth >= 0 && scope.chance.oneIn(3);
  const given = updates ? [scope.chance.below(type.fields.length)] : [...type.fields.keys()].reverse();
  const parts = given.map((i) => expression(scope, type.fields[i]));
  const base = updates ? expression(scope, type) : constant("", []);
  const fields = given.map((i, at) => `${type.names[i]}: ${parts[at].text}`).join(", ");
  const merge = (...values) => type.fields.map((_, i) => values[given.indexOf(i)] ?? values.at(-1)[i]);
  return applying(`${type.name} #{ ${fields}${updates ? `, ..${base.text}` : ""} }`, [...parts, base], merge);
}

function enumLiteral(scope, type) {
  const tag = scope.depth < -2 ? 0 : scope.chance.below(type.variants.length);
  const parts = operands(scope, type.variants[tag].fields);
  const bare = variantText(type.variants[tag].name, parts);
  // A bare `None` would leave its type to be found later than a field access needs it.
  const text = type.isGeneric && !(type.isOption && tag === 1) ? typed(type, bare) : bare;
  return applying(text, parts, (...fields) => ({ tag, fields }));
}

function lambda(scope, type) {
  const name = scope.chance.name("x");
  const inside = { ...declaring(freezing(scope), [{ name, type: INT }]), returns: type.result, inLoop: false };
  const body = block(inside, type.result);
  const run = ({ variables, output }) => {
    const captured = { ...variables };
    return (argument) => catching("return", body, { variables: { ...captured, [name]: argument }, output });
  };
  return { text: `(|${name}: Int| -> ${type.result.text} ${body.text})`, run };
}

function sequence(open, parts, close) {
  return applying(`${open}${listed(parts)}${close}`, parts, (...values) => values);
}

export const LITERALS = {
  int: ({ chance }) => chance.pick([0n, 1n, 2n, 3n, 5n, 8n, -1n, -40n, 1n << 33n].map((n) => constant(`(${n})`, n))),
  bool: ({ chance }) => chance.pick([constant("true", true), constant("false", false)]),
  string: ({ chance }) => chance.pick(["", "a", "bc", "a longer one"].map((text) => constant(`"${text}"`, text))),
  array: (scope, { element }) => sequence("[", operands(scope, Array(1 + scope.chance.below(2)).fill(element)), "]"),
  tuple: (scope, type) => sequence("(", operands(scope, type.fields), ")"),
  struct: structLiteral,
  enum: enumLiteral,
  function: lambda,
};

const literal = (scope, type) => LITERALS[type.kind](scope, type);

function placeValue(scope, type) {
  const place = findPlace(scope, (candidate) => candidate.type === type);
  return place && { text: place.whole, run: (frame) => read(place, frame) };
}

export function binary(scope, type, operator, operate) {
  const [left, right] = operands(scope, [type, type]);
  return applying(`(${left.text} ${operator} ${right.text})`, [left, right], operate);
}

function arithmetic(scope) {
  const operators = { "+": (a, b) => a + b, "-": (a, b) => a - b, "^": (a, b) => a ^ b };
  const [operator, operate] = scope.chance.pick(Object.entries(operators));
  return binary(scope, INT, operator, (a, b) => bounded(operate(a, b)));
}

function length(scope) {
  const measured = expression(scope, scope.chance.pick(scope.types.filter((type) => type.element || type === STRING)));
  return applying(`len(${measured.text})`, [measured], (value) => BigInt(value.length));
}

// Options are only tested for equality, so that the order of their constructors is left to the prelude.
function comparison(scope) {
  const type = showable(scope);
  const orders = [INT, STRING].includes(type.element ?? type) && scope.chance.oneIn(2);
  return binary(scope, type, orders ? "<" : "!=", (a, b) => (orders ? compare(a, b) < 0 : compare(a, b) !== 0));
}

export function disjunction(scope) {
  const [left, right] = operands(scope, [BOOL, BOOL]);
  return { text: `(${left.text} || ${right.text})`, run: (frame) => left.run(frame) || right.run(frame) };
}

const concatenation = (scope, type) => binary(scope, type, "++", (a, b) => bounded(a.concat(b)));

function shownNumber(scope) {
  const number = expression(scope, INT);
  return applying(`show(${number.text})`, [number], String);
}

function repetition(scope, type) {
  const item = expression(scope, type.element);
  return applying(`[${item.text}; 3]`, [item], (value) => [value, value, value]);
}

function slice(scope, type) {
  const whole = expression(scope, type);
  return applying(`${whole.text}[:1]`, [whole], (items) => items.slice(0, 1));
}

const OPERATIONS = {
  int: [arithmetic, length],
  bool: [comparison, comparison, disjunction],
  string: [concatenation, shownNumber],
  array: [concatenation, repetition, slice],
};

const operation = (scope, type) => OPERATIONS[type.kind] && scope.chance.pick(OPERATIONS[type.kind])(scope, type);

// Takes one part of a value that nothing else holds.
function projection(scope, type) {
  const outer = scope.types.find(({ element, fields }) => element === type || fields?.includes(type));
  if (!outer) return null;
  const whole = expression(scope, outer);
  const index = outer.element ? 0 : outer.fields.indexOf(type);
  return applying(`${whole.text}${outer.element ? "[0]" : `.${outer.names[index]}`}`, [whole], (parts) => parts[index]);
}

export function conditional(scope, type) {
  const condition = expression(scope, BOOL);
  const [then, otherwise] = [block(scope, type), block(scope, type)];
  const run = (frame) => (condition.run(frame) ? then : otherwise).run(frame);
  return { text: `(if (${condition.text}) ${then.text} else ${otherwise.text})`, run };
}

function arm(scope, pattern, type, guarded) {
  const inside = declaring(scope, pattern.variables);
  const guard = guarded ? expression({ ...freezing(inside), returns: null, inLoop: false }, BOOL) : null;
  const conditions = [...(pattern.conditions ?? []), ...(guard ? [guard.text] : [])];
  const body = block(inside, type);
  const text = `${pattern.text}${conditions.length > 0 ? ` if (${conditions.join(" && ")})` : ""} => ${body.text}`;
  return { text, body, accepts: (value, frame) => pattern.test(value, frame) && (guard?.run(frame) ?? true) };
}

export function matching(scope, type) {
  const subjectType = scope.chance.pick(scope.types);
  return matchingOn(scope, type, subjectType, expression(scope, subjectType));
}

export function matchingOn(scope, type, subjectType, subject) {
  const { chance } = scope;
  const arms = chance.several(1, 3, () => arm(scope, randomPattern(chance, subjectType), type, chance.oneIn(3)));
  arms.push(arm(scope, binding(chance, subjectType), type, false));
  const run = (frame) => {
    const value = subject.run(frame);
    return arms.find(({ accepts }) => accepts(value, frame)).body.run(frame);
  };
  return { text: `(match (${subject.text}) { ${listed(arms)} })`, run };
}

export function blockValue(scope, type) {
  const { text, run } = block(scope, type);
  return { text: `(${text})`, run };
}

export function letIn(scope, type) {
  const bound = scope.chance.pick(scope.types);
  const [value, pattern] = [expression(scope, bound), binding(scope.chance, bound)];
  const body = expression(declaring(scope, pattern.variables), type);
  const run = (frame) => pattern.test(value.run(frame), frame) && body.run(frame);
  return { text: `(let ${pattern.text}: ${bound.text} = ${value.text} in ${body.text})`, run };
}

// A lent place is the last argument, so that the others are free to read and change it.
export function call(scope, type) {
  const callee = scope.chance.pick([null, ...scope.functions.filter(({ result }) => !type || result === type)]);
  if (!callee) return null;
  const { lent } = callee;
  const place = lent && findPlace(scope, (found) => found.type === lent.type && (found.mutable || !lent.mutable));
  if (lent && !place) return null;
  const copies = operands(scope, callee.copied);
  const run = (frame) => {
    const values = runAll(copies, frame);
    const path = place?.locate(frame);
    const { result, variables } = callee.run(place ? [...values, read(place, frame, path)] : values, frame.output);
    if (lent?.mutable) write(place, frame, path, variables[lent.name]);
    return result;
  };
  return { text: `${callee.name}(${listed(place ? [...copies, place] : copies)})`, run };
}

export function closureCall(scope, type) {
  const functionType = scope.types.find(({ result }) => result === type);
  if (!functionType) return null;
  const [callee, argument] = operands(scope, [functionType, INT]);
  return applying(`(${callee.text})(${argument.text})`, [callee, argument], (closure, value) => closure(value));
}

export function questionMark(scope, type) {
  const { types, returns } = scope;
  const optionType = returns?.payload && types.find((one) => one.payload === type && one.isOption === returns.isOption);
  if (!optionType) return null;
  const option = expression(scope, optionType);
  return applying(`(${option.text}?)`, [option], (value) => {
    if (value.tag === 0) throw new Jump("return", value);
    return value.fields[0];
  });
}

const LEAVES = [placeValue, placeValue, placeValue, literal];
const BRANCHES = [
  operation,
  operation,
  projection,
  conditional,
  matching,
  blockValue,
  letIn,
  closureCall,
  questionMark,
];
export const EXPRESSIONS = { leaves: LEAVES, all: [...LEAVES, ...BRANCHES, literal, call, call] };

export function expression(scope, type) {
  const { leaves, all } = scope.grammar.expressions;
  const { text, run } = scope.chance.attempt(scope.depth > 0 ? all : leaves, deeper(scope), type);
  const counted = (frame) => {
    insist(frame.output.fuel-- > 0);
    return run(frame);
  };
  return { text, run: counted };
}
