// Calls of generated functions. A callee is `{ name, parameters, result, body }`; `spell` writes a method's call.
import { expression, LITERALS, matchingOn } from "../random/expressions.mjs";
import { deeper } from "../random/scope.mjs";
import { branch } from "../random/statements.mjs";
import { BOOL, INT } from "../random/types.mjs";
import { catching, insist, listed, runAll } from "../random/values.mjs";
import { assigning, report } from "./changes.mjs";
import { disguised, number } from "./numbers.mjs";
import { findMutablePlace, findPlace, locate, valueAt, without } from "./places.mjs";
import { broughtInto } from "./proofs.mjs";
import { spend } from "./values.mjs";

const DEEPEST = 120;

// The lent places come last and have different roots, so that no two borrows conflict.
function lentPlaces(outer, parameters) {
  let scope = { ...outer, performs: false };
  return parameters.map(({ type, mutable }) => {
    const place = (mutable ? findMutablePlace : findPlace)({ ...scope, depth: 0 }, (found) => found === type);
    scope = without(scope, ({ name }) => name === place?.root);
    return place;
  });
}

export function invoke(callee, values, output, finish) {
  const frame = { variables: Object.fromEntries(callee.parameters.map(({ name }, i) => [name, values[i]])), output };
  spend(frame);
  output.turns++;
  insist(output.depth++ < DEEPEST);
  try {
    return catching("return", callee.body, frame);
  } finally {
    output.depth--;
    finish?.(frame.variables);
  }
}

// A lambda that is written in the call lets the compiler specialise the callee.
function argument(scope, { type, isCounter }) {
  if (isCounter) return disguised(scope, number(scope.width % 50));
  return type.kind === "function" && scope.chance.oneIn(2)
    ? lambda({ ...scope, depth: 1 }, type)
    : expression(scope, type);
}

export const lambda = (scope, type) => LITERALS.function({ ...scope, performs: false, itself: null }, type);

/** A call whose first arguments may be given. The caller sees what was written through `mut`, even after a fault. */
function calling(scope, callee, given = []) {
  const lent = callee.parameters.filter((parameter) => parameter.lent);
  const places = lentPlaces(scope, lent);
  if (places.includes(null) || (callee.performs && !scope.performs)) return null;
  const copies = callee.parameters
    .filter((parameter) => !parameter.lent)
    .map((one, i) => {
      const value = given[i] ?? argument(scope, one);
      return one.range ? broughtInto(one.range, value) : value;
    });
  const run = (frame) => {
    const values = runAll(copies, frame);
    const located = places.map((place, i) => {
      // All the indices of a place that is lent for writing are evaluated before any is checked.
      const found = lent[i].mutable && locate(place, frame);
      values.push(found ? found.read() : valueAt(place).run(frame));
      return found;
    });
    return invoke(callee, values, frame.output, (variables) => {
      for (const [i, { name, mutable }] of lent.entries()) if (mutable) located[i].change(() => variables[name]);
    });
  };
  const parts = [...copies, ...places];
  return { text: callee.spell?.(parts) ?? `${callee.name}(${listed(parts)})`, run };
}

export function call(scope, type) {
  const callees = scope.functions.filter(({ result }) => result === type);
  return callees.length > 0 && calling(scope, scope.chance.pick(callees));
}

// A place that takes the result is often an argument too, as in `total = add(total, x)`.
function keeping(scope, callee) {
  const place = findMutablePlace({ ...scope, depth: 0 }, (type) => type === callee.result);
  if (!place) return null;
  const given = callee.parameters.map(({ type }) =>
    type === callee.result && scope.chance.oneIn(2) ? valueAt(place) : null,
  );
  const called = calling(scope, callee, given);
  return called && assigning(place, called);
}

const USES = [
  (_, { result }, called) => result.show && report(result, called),
  (scope, { result }, called) => result === BOOL && branch(scope, called),
  (scope, { result }, called) => {
    const matched = (result.variants || result === INT) && matchingOn(deeper(scope), null, result, called);
    return matched && { ...matched, text: `${matched.text};` };
  },
  (_scope, _callee, called) => ({ ...called, text: `let _ = ${called.text};` }),
];

/** A statement that calls a function and does something with its result. */
export function using(scope, callee = scope.functions.length > 0 && scope.chance.pick(scope.functions)) {
  if (!callee) return null;
  const inside = { ...scope, depth: Math.min(scope.depth, 0) };
  if (scope.chance.oneIn(2)) return keeping(inside, callee);
  const called = calling(inside, callee);
  return called && scope.chance.attempt(USES, inside, callee, called);
}

/** A call of the function that is being written, on something smaller. */
export function recursion(scope, type) {
  const { itself, smaller } = scope;
  return itself?.result === type && smaller.length > 0 && calling(scope, itself, [scope.chance.pick(smaller)]);
}
