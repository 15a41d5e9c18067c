// Arithmetic and conditions. In a case that `isExtreme`, the constants lie where a result only just fits.
import { applying, constant, expression, operands } from "../random/expressions.mjs";
import { BOOL, INT } from "../random/types.mjs";
import { compare, listed, runAll } from "../random/values.mjs";
import { divisor, exact, LARGEST, SMALLEST, shiftCount, weighed } from "./values.mjs";

const wrap = (n) => BigInt.asIntN(64, n);
const magnitude = (n) => exact(n < 0n ? -n : n);

export const OPERATORS = {
  "+": (a, b) => exact(a + b),
  "-": (a, b) => exact(a - b),
  "*": (a, b) => exact(a * b),
  "/": (a, b) => exact(a / divisor(b)),
  "%": (a, b) => a % divisor(b),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => wrap(a << shiftCount(b)),
  ">>": (a, b) => a >> shiftCount(b),
};

const FUNCTIONS = {
  min: (a, b) => (compare(a, b) < 0 ? a : b),
  max: (a, b) => (compare(a, b) > 0 ? a : b),
  wrapping_add: (a, b) => wrap(a + b),
  wrapping_sub: (a, b) => wrap(a - b),
  wrapping_mul: (a, b) => wrap(a * b),
  abs: magnitude,
  "-": (a) => exact(-a),
  "~": (a) => ~a,
};

const ORDERS = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const ORDINARY = [0, 0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 16, 31, 63, 64, 255, 1000, -1, -1, -2, -7];
// The last is the square root of the largest Int.
const EDGES = [2n ** 31n, 2n ** 32n, 2n ** 61n, 2n ** 62n, LARGEST, LARGEST, 3037000499n];

export const number = (n) => constant(n < 0 ? `(${n})` : `${n}`, BigInt(n));
export const smallNumber = ({ chance }) => number(chance.pick([0, 1, 1, 2, 3]));
export const named = (name) => ({ text: name, run: (frame) => frame.variables[name] });

export function edge(chance) {
  const n = chance.pick(EDGES) * chance.pick([1n, 1n, -1n]) + chance.pick([0n, 0n, 1n, -1n, -1n, -2n, 5n, -9n]);
  return FUNCTIONS.max(SMALLEST, FUNCTIONS.min(n, LARGEST));
}

export function intLiteral({ chance, isExtreme }) {
  return number(isExtreme && chance.oneIn(3) ? edge(chance) : chance.pick(ORDINARY));
}

export function combining(left, operator, right) {
  return applying(`(${left.text} ${operator} ${right.text})`, [left, right], OPERATORS[operator]);
}

export function comparing(left, operator, right) {
  const run = (frame) => ORDERS[operator](compare(...weighed(frame, runAll([left, right], frame))));
  return { text: `(${left.text} ${operator} ${right.text})`, run };
}

export function variable(scope) {
  const candidates = scope.variables.filter(({ type, lent }) => type === INT && !lent);
  return candidates.length > 0 ? named(scope.chance.pick(candidates).name) : smallNumber(scope);
}

/** The counter of a loop, most often the innermost. */
export function counter(scope) {
  const counters = scope.variables.filter(({ isCounter }) => isCounter);
  if (counters.length === 0) return smallNumber(scope);
  return named((scope.chance.oneIn(2) ? counters.at(-1) : scope.chance.pick(counters)).name);
}

/** The same number, which the compiler cannot know: `zero` comes from the input. */
export function disguised(scope, code) {
  return scope.variables.some(({ name }) => name === "zero") ? combining(named("zero"), "+", code) : code;
}

export function arithmetic(scope) {
  const operator = scope.chance.pick(["+", "+", "+", "-", "-", "*", "%", ...Object.keys(OPERATORS)]);
  const left = expression(scope, INT);
  return combining(left, operator, scope.chance.oneIn(3) ? intLiteral(scope) : expression(scope, INT));
}

/** An operator with one operand, as a function. */
export function section(scope, { result }) {
  if (result !== INT) return null;
  const [operator, operand] = [scope.chance.pick([..."+/%^"]), intLiteral(scope)];
  const operate = OPERATORS[operator];
  return scope.chance.oneIn(2)
    ? applying(`(${operator} ${operand.text})`, [operand], (right) => (left) => operate(left, right))
    : applying(`(${operand.text} ${operator})`, [operand], (left) => (right) => operate(left, right));
}

export function numberFunction(scope) {
  const [name, operate] = scope.chance.pick(Object.entries(FUNCTIONS));
  const parts = operands(scope, Array(operate.length).fill(INT));
  return applying(`(${name}(${listed(parts)}))`, parts, operate);
}

export function comparison(scope) {
  const { chance } = scope;
  const type = chance.oneIn(4) ? chance.pick(scope.types.filter(({ show, key }) => show && !key)) : INT;
  // The order of an Option's constructors is left to the prelude, so other sums and products are only equal or not.
  const isOrdered = (type.element ?? type).size === 1;
  const [left, right] = operands(scope, [type, type]);
  return comparing(left, chance.pick(isOrdered ? Object.keys(ORDERS) : ["==", "!="]), right);
}

/** What gives the optimiser a range for a variable. */
export function rangeTest(scope) {
  const subject = scope.chance.pick([counter, variable])(scope);
  return comparing(subject, scope.chance.pick(Object.keys(ORDERS)), intLiteral(scope));
}

export function parity(scope) {
  return comparing(combining(counter(scope), "%", number(2 + scope.chance.below(4))), "==", smallNumber(scope));
}

export function both(left, right) {
  return { text: `(${left.text} && ${right.text})`, run: (frame) => left.run(frame) && right.run(frame) };
}

export const conjunction = (scope) => both(...operands(scope, [BOOL, BOOL]));

export function negation(scope) {
  const operand = expression(scope, BOOL);
  return applying(`(!${operand.text})`, [operand], (truth) => !truth);
}

export function forking(condition, then, otherwise) {
  const run = (frame) => (condition.run(frame) ? then : otherwise).run(frame);
  return { text: `(if (${condition.text}) { ${then.text} } else { ${otherwise.text} })`, run };
}

/** A conditional without statements, which may become a `select`. */
export const choice = (scope, type) => forking(...operands(scope, [BOOL, type, type]));
