// Loops. Nothing here makes sure that one ends: the evaluator runs out of fuel, and another takes its place.
import { expression } from "../random/expressions.mjs";
import { declaring, deeper } from "../random/scope.mjs";
import { braced, statement, statements } from "../random/statements.mjs";
import { BOOL, INT } from "../random/types.mjs";
import { catching, runAll } from "../random/values.mjs";
import { isSequence } from "./collections.mjs";
import {
  both,
  combining,
  comparing,
  counter,
  disguised,
  edge,
  named,
  number,
  smallNumber,
  variable,
} from "./numbers.mjs";
import { findPlace, lengthOf, valueAt } from "./places.mjs";
import { rankedItems } from "./ranked.mjs";
import { CHAR } from "./types.mjs";
import { charsOf, LARGEST, SMALLEST, spend } from "./values.mjs";

function someLength(scope) {
  const place = findPlace({ ...scope, depth: 0 }, isSequence);
  return place && lengthOf(valueAt(place));
}

const STARTS = [
  ...Array(6).fill(() => number(0)),
  smallNumber,
  counter,
  variable,
  (scope) => combining(counter(scope), "+", number(1)),
  (scope) => disguised(scope, number(scope.chance.below(6) - 3)),
];

const ENDS = [
  someLength,
  someLength,
  someLength,
  (scope) =>
    combining(someLength(scope) ?? variable(scope), scope.chance.pick(["-", "-", "+", "/"]), smallNumber(scope)),
  ({ chance }) => number(chance.below(9)),
  ({ chance }) => number(2 + chance.below(3)),
  ({ width }) => number(width),
  (scope) => disguised(scope, number(scope.width)),
  // A loop that has been moved to a function of its own starts afresh after 1,024 turns.
  (scope) => !scope.inLoop && scope.chance.oneIn(3) && disguised(scope, number(1022 + scope.chance.below(8))),
  counter,
  variable,
];

function window(scope) {
  const start = scope.chance.pick([counter, variable])(scope);
  return [start, combining(start, "+", number(scope.chance.below(6)))];
}

function bounds(scope) {
  const { chance } = scope;
  if (chance.oneIn(10)) return window(scope);
  if (!scope.isExtreme || !chance.oneIn(4)) return [chance.attempt(STARTS, scope), chance.attempt(ENDS, scope)];
  const span = BigInt(chance.below(12));
  const near = edge(chance);
  const pair =
    near + span > LARGEST || (near - span >= SMALLEST && chance.oneIn(2)) ? [near - span, near] : [near, near + span];
  return pair.map((n) => (chance.oneIn(2) ? disguised(scope, number(n)) : number(n)));
}

function bodyOf(scope, variables) {
  const { chance } = scope;
  const inside = { ...deeper(declaring(scope, variables)), inLoop: true };
  const nested = (within) => loop({ ...within, depth: Math.max(within.depth, 1), nesting: scope.nesting + 1 });
  const make = () => (scope.nesting < 2 && chance.oneIn(4) ? nested : statement);
  return statements(inside, Array.from({ length: chance.pick(scope.theme.bodyLengths) }, make)).made;
}

/** Runs the body for as long as `advance` says that there is another turn. */
function repeat(frame, body, advance) {
  const run = () => {
    while (advance()) {
      spend(frame);
      frame.output.turns++;
      catching("continue", body, frame);
    }
  };
  catching("break", { run }, frame);
}

export function counting(name, [start, end], isInclusive, body) {
  const run = (frame) => {
    const [first, limit] = runAll([start, end], frame);
    let next = first;
    repeat(frame, body, () => {
      frame.variables[name] = next++;
      return isInclusive ? next - 1n <= limit : next <= limit;
    });
  };
  return { text: `for ${name} in ${start.text}${isInclusive ? "..=" : ".."}(${end.text}) ${body.text}`, run };
}

function overRange(scope) {
  const name = scope.chance.name("i");
  const body = braced(bodyOf(scope, [{ name, type: INT, isCounter: true }]));
  return counting(name, bounds(scope), scope.chance.oneIn(5), body);
}

const SEQUENCES = { string: { part: CHAR, split: charsOf }, ranked: { part: INT, split: rankedItems } };

function itemsOf(type, code) {
  if (type.key) return { types: [type.key, type.item], run: code.run };
  const { part = type.element, split = (items) => items } = SEQUENCES[type.kind] ?? {};
  return { types: [part], run: (frame) => split(code.run(frame)).map((item) => [item]) };
}

function overItems(scope) {
  const type = scope.chance.pick(scope.types.filter((one) => one.element || one.key || SEQUENCES[one.kind]));
  const whole = expression({ ...scope, depth: scope.chance.below(2) }, type);
  const items = itemsOf(type, whole);
  const variables = items.types.map((part) => ({ name: scope.chance.name("x"), type: part }));
  const body = braced(bodyOf(scope, variables));
  const run = (frame) => {
    const rest = items.run(frame).values();
    repeat(frame, body, () => {
      const { value, done } = rest.next();
      for (const [i, part] of value?.entries() ?? []) frame.variables[variables[i].name] = part;
      return !done;
    });
  };
  const names = variables.map(({ name }) => name).join(", ");
  return { text: `for ${type.key ? `(${names})` : names} in (${whole.text}) ${body.text}`, run };
}

function setting(text, name, value) {
  const run = (frame) => {
    frame.variables[name] = value.run(frame);
  };
  return { text: `${text} = ${value.text};`, run };
}

// The end is evaluated on each turn, the step may come anywhere in the body, and the body may assign the counter.
function whileLoop(scope) {
  const { chance } = scope;
  const name = chance.name("w");
  const variables = [{ name, type: INT, isCounter: true, mutable: chance.oneIn(6) }];
  const [low, high] = bounds(scope);
  const [start, order, end, sign] = chance.oneIn(4)
    ? [combining(high, "-", number(1)), chance.pick([">=", ">"]), low, "-"]
    : [low, chance.pick(["<", "<", "<", "<=", "!="]), high, "+"];
  const test = comparing(named(name), order, end);
  const also = chance.oneIn(4) && expression({ ...declaring(scope, variables), depth: 1, inLoop: false }, BOOL);
  const condition = also ? both(test, also) : test;
  const step = setting(
    name,
    name,
    combining(named(name), sign, chance.oneIn(5) ? variable(scope) : number(chance.pick([1, 1, 1, 2]))),
  );
  const parts = bodyOf(scope, variables);
  const body = braced(parts.toSpliced(chance.oneIn(3) ? chance.below(parts.length) : parts.length, 0, step));
  const head = chance.oneIn(5) ? `loop {\n  if !${condition.text} { break; }` : `while ${condition.text} {`;
  const first = setting(`let mut ${name}`, name, start);
  const run = (frame) => {
    first.run(frame);
    repeat(frame, body, () => condition.run(frame));
  };
  return { text: `${first.text}\n${head}${body.text.slice(1)}`, run, declares: [{ name, type: INT }] };
}

export const loop = (scope) =>
  scope.chance.pick([overRange, overRange, overRange, overItems, whileLoop, whileLoop])(scope);
