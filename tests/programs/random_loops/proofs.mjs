// Refinements and sizes. The evaluator knows nothing of them, so a check that is wrongly proved away shows.
import { applying, constant, expression, operands } from "../random/expressions.mjs";
import { INT } from "../random/types.mjs";
import { compare, listed, runAll } from "../random/values.mjs";
import { intLiteral, number, OPERATORS } from "./numbers.mjs";
import { arrayType } from "./types.mjs";

export const PROOF_LIBRARY = `pub fn item_at[T](items: ref [T], i: Nat where (i < len(items))) -> T = items[i];
pub fn quotient(a: Int, b: { x: Int where x != 0 }) -> Int = a / b;
pub type Vec[n: Nat, T] = | Nil : Vec[0, T] | Cons(head: T, tail: Vec[n, T]) : Vec[n + 1, T]
pub total fn joined[n: Nat, m: Nat, T](a: Vec[n, T], b: Vec[m, T]) -> Vec[n + m, T] {
  match a { Nil => b, Cons(head, tail) => Cons(head, joined(tail, b)) }
}
pub total fn woven[n: Nat, T](a: Vec[n, T], b: Vec[n, T]) -> Vec[2 * n, T] {
  match (a, b) { (Nil, Nil) => Nil, (Cons(x, xs), Cons(y, ys)) => Cons(x, Cons(y, woven(xs, ys))) }
}
pub total fn rest_of[n: Nat, T](a: Vec[n + 1, T]) -> Vec[n, T] = match a { Cons(_, tail) => tail };
pub fn items_of[n: Nat, T](a: Vec[n, T]) -> [T] = match a { Nil => [], Cons(head, tail) => [head] ++ items_of(tail) };`;

/** The least and the greatest value of a refined parameter. */
export function randomRange(scope) {
  return runAll([intLiteral(scope), intLiteral(scope)])
    .sort(compare)
    .map(number);
}

export const refinedText = ([low, high]) => `Int where (self >= ${low.text} && self <= ${high.text})`;

/** The value if it lies in the range, and otherwise the end of the range that it has passed. */
export function broughtInto([low, high], value) {
  const choice = `if n < ${low.text} { ${low.text} } else if n > ${high.text} { ${high.text} } else { n }`;
  const clamp = (n, least, greatest) => [least, n, greatest].sort(compare)[1];
  return applying(`({ let n = ${value.text}; ${choice} })`, [value, low, high], clamp);
}

function guardedCall(scope, type, parts, spell, holds, operate) {
  const otherwise = expression(scope, type);
  const [a, b] = [scope.chance.name("g"), scope.chance.name("g")];
  const run = (frame) => {
    const values = runAll(parts, frame);
    return holds(...values) ? operate(...values) : otherwise.run(frame);
  };
  const given = `let ${a} = ${parts[0].text}; let ${b} = ${parts[1].text};`;
  return { text: `({ ${given} ${spell(a, b)} else { ${otherwise.text} } })`, run };
}

export function provedElement(scope, type) {
  if (!scope.hasProofs || !scope.types.includes(arrayType(type))) return null;
  const parts = operands(scope, [arrayType(type), INT]);
  const spell = (items, i) => `if ${i} >= 0 && ${i} < len(${items}) { item_at(${items}, ${i}) }`;
  const holds = (items, i) => i >= 0 && i < items.length;
  return guardedCall(scope, type, parts, spell, holds, (items, i) => items[i]);
}

export function provedQuotient(scope) {
  if (!scope.hasProofs) return null;
  const spell = (a, b) => `if ${b} != 0 { quotient(${a}, ${b}) }`;
  return guardedCall(scope, INT, operands(scope, [INT, INT]), spell, (_, b) => b !== 0n, OPERATORS["/"]);
}

const building = (name, parts, operate) => applying(`${name}(${listed(parts)})`, parts, operate);

// The evaluator holds a Vec as an array.
function vector(scope, element, size) {
  const { chance } = scope;
  const sized = (length) => vector({ ...scope, depth: scope.depth - 1 }, element, length);
  if (size === 0) return constant("Nil", []);
  const way = scope.depth < -1 ? "Cons" : chance.pick(["Cons", "joined", "woven", "rest_of"]);
  if (way === "rest_of") return building(way, [sized(size + 1)], (items) => items.slice(1));
  if (way === "joined") return building(way, [sized(size - 1), sized(1)], (a, b) => [...a, ...b]);
  if (way === "woven" && size % 2 === 0)
    return building(way, [sized(size / 2), sized(size / 2)], (a, b) => a.flatMap((item, i) => [item, b[i]]));
  return building("Cons", [expression(scope, element), sized(size - 1)], (head, tail) => [head, ...tail]);
}

export function sizedItems(scope, { element }) {
  if (!scope.hasProofs) return null;
  const items = vector({ ...scope, depth: 0 }, element, 1 + scope.chance.below(4));
  return building("items_of", [items], (all) => all);
}
