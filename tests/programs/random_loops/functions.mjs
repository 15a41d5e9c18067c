// Functions and their calls: loops over lent places, small helpers, and recursion on a counter or on a linked value.
import { applying, expression, LITERALS, matchingOn } from "../random/expressions.mjs";
import { binding, variantPattern } from "../random/patterns.mjs";
import { declaring, deeper } from "../random/scope.mjs";
import { block, braced, branch, declaration, statement, statements } from "../random/statements.mjs";
import { BOOL, INT, withPayload } from "../random/types.mjs";
import { catching, insist, listed, runAll } from "../random/values.mjs";
import { assigning, assignment, report } from "./changes.mjs";
import { loop } from "./loops.mjs";
import { combining, comparing, disguised, forking, named, number } from "./numbers.mjs";
import { findMutablePlace, findPlace, locate, placeValue, valueAt, without } from "./places.mjs";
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

function invoke(callee, values, output, finish) {
  const frame = { variables: Object.fromEntries(callee.parameters.map(({ name }, i) => [name, values[i]])), output };
  spend(frame);
  output.turns++;
  insist(output.depth++ < DEEPEST);
  try {
    return catching("return", callee.body, frame);
  } finally {
    output.depth--;
    finish(frame.variables);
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
export function calling(scope, callee, given = []) {
  const lent = callee.parameters.filter((parameter) => parameter.lent);
  const places = lentPlaces(scope, lent);
  if (places.includes(null) || (callee.performs && !scope.performs)) return null;
  const copies = callee.parameters
    .filter((parameter) => !parameter.lent)
    .map((one, i) => given[i] ?? argument(scope, one));
  const run = (frame) => {
    const values = runAll(copies, frame);
    const located = places.map((place, i) => {
      const found = lent[i].mutable ? locate(place, frame) : null;
      values.push(found ? found.read() : valueAt(place).run(frame));
      return found;
    });
    return invoke(callee, values, frame.output, (variables) => {
      for (const [i, { name, mutable }] of lent.entries()) if (mutable) located[i].change(() => variables[name]);
    });
  };
  return { text: `${callee.name}(${listed([...copies, ...places])})`, run };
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

function loopsBody(outer, { result }) {
  const makers = [
    ...outer.chance.several(0, 2, () => declaration),
    loop,
    ...outer.chance.several(0, 1, () => statement),
  ];
  const { made, scope } = statements(outer, makers);
  return braced([...made, expression({ ...scope, depth: 0 }, result)]);
}

// Nothing but copies from one variable to another, which inlining tries to do without.
function shuffleBody(outer, { result }) {
  const copy = (inside) => outer.chance.pick([declaration, declaration, assignment])(inside) ?? declaration(inside);
  const leaves = [...Array(8).fill(placeValue), ...outer.grammar.expressions.leaves];
  const plain = {
    ...outer,
    depth: 0,
    types: outer.variables.map(({ type }) => type),
    grammar: { ...outer.grammar, expressions: { leaves, all: leaves } },
  };
  const { made, scope } = statements(
    plain,
    outer.chance.several(1, 4, () => copy),
  );
  return braced([...made, expression({ ...outer, variables: scope.variables, depth: 1 }, result)]);
}

const helperBody = (scope, { result }) => block({ ...scope, depth: 1 + scope.chance.below(2) }, result);

// A constructor that keeps most of the fields that were matched, and may recur on the links among them.
function rebuilding(scope, type, matched) {
  const { chance } = scope;
  const tag = chance.oneIn(4) ? chance.below(type.variants.length) : matched.tag;
  const parts = type.variants[tag].fields.map((field, i) => {
    const name = tag === matched.tag && !chance.oneIn(4) && matched.names[i];
    const kept = name && named(name);
    if (field !== type) return kept || expression(scope, field);
    if (!kept && scope.depth >= 0 && chance.oneIn(2)) return rebuilding(deeper(scope), type, matched);
    const recurring = { ...scope, depth: 0, ...(kept && { smaller: [kept] }) };
    return (!chance.oneIn(3) && recursion(recurring, type)) || kept || expression(scope, field);
  });
  const text = withPayload(
    type.variants[tag].name,
    parts.map((part) => part.text),
  );
  return applying(text, parts, (...fields) => ({ tag, fields }));
}

function ending(scope, type, matched) {
  const again = () => recursion(scope, type);
  const added = () => {
    const inner = type === INT && again();
    return inner && combining(expression(scope, INT), scope.chance.pick([..."+-^*"]), inner);
  };
  const rebuilt = () => matched?.type === type && rebuilding(scope, type, matched);
  const either = () =>
    scope.depth >= 0 &&
    forking(expression({ ...scope, depth: 1 }, BOOL), ...[0, 1].map(() => ending(deeper(scope), type, matched)));
  return scope.chance.attempt([again, added, rebuilt, rebuilt, rebuilt, either, either, () => expression(scope, type)]);
}

function step(outer, type, matched) {
  const { made, scope } = statements(
    { ...outer, depth: 0 },
    outer.chance.several(0, 1, () => statement),
  );
  return braced([...made, ending({ ...scope, depth: outer.chance.below(2) }, type, matched)]);
}

function countdownBody(scope, itself) {
  const left = named(itself.parameters[0].name);
  const again = step({ ...scope, itself, smaller: [combining(left, "-", number(1))] }, itself.result, null);
  return braced([forking(comparing(left, "<=", number(0)), expression({ ...scope, depth: 0 }, itself.result), again)]);
}

// An arm that is not the last for its variant looks two nodes deep, as a rotation does.
function walkArm(scope, itself, tag, isNested) {
  const { chance } = scope;
  const [{ type }] = itself.parameters;
  const names = [];
  const part = (field) => {
    const opens = isNested && field === type && !chance.oneIn(3);
    const pattern = opens ? variantPattern(chance, type, (inner) => binding(chance, inner)) : binding(chance, field);
    names.push(!opens && pattern.text);
    return pattern;
  };
  const pattern = variantPattern(chance, type, part, tag);
  const smaller = pattern.variables.filter((field) => field.type === type).map(({ name }) => named(name));
  const body = step({ ...declaring(scope, pattern.variables), itself, smaller }, itself.result, { type, tag, names });
  return { pattern, body, text: `${pattern.text} => ${body.text}` };
}

function walkBody(scope, itself) {
  const [{ name, type }] = itself.parameters;
  const nested = scope.chance.several(0, 2, () =>
    walkArm(scope, itself, 1 + scope.chance.below(type.variants.length - 1), true),
  );
  const arms = [...nested, ...type.variants.map((_, tag) => walkArm(scope, itself, tag, false))];
  const run = (frame) => arms.find(({ pattern }) => pattern.test(frame.variables[name], frame)).body.run(frame);
  return braced([{ text: `match ${name} {\n${arms.map(({ text }) => text).join("\n")}\n}`, run }]);
}

function randomShape({ chance, types }) {
  const linked = types.find(({ isLinked }) => isLinked);
  const result = chance.pick([INT, INT, BOOL, ...types]);
  if (linked && !chance.oneIn(3))
    return { write: walkBody, first: [{ type: linked }], result: chance.oneIn(4) ? result : linked };
  if (chance.oneIn(5)) return { write: countdownBody, first: [{ type: INT, isCounter: true }], result };
  if (chance.oneIn(2)) return { write: loopsBody, first: [], result };
  return {
    write: chance.pick([helperBody, helperBody, shuffleBody]),
    first: chance.several(1, 2, () => ({ type: result })),
    result,
  };
}

export function randomFunction(outer) {
  const { chance, types } = outer;
  const { write, first, result } = randomShape(outer);
  const copies = chance.several(0, 2, () => ({ type: chance.pick([INT, ...types]) }));
  const lent = chance.several(write === loopsBody ? 1 : 0, write === loopsBody ? 3 : 1, () => ({
    type: chance.pick([...types, ...types.slice(1), types.at(-1)]),
    lent: true,
    mutable: !chance.oneIn(3),
  }));
  const callbacks = types.filter(({ kind }) => kind === "function").map((type) => ({ type }));
  const parameters = [...first, ...copies, ...callbacks, ...lent].map((parameter) => ({
    ...parameter,
    name: chance.name("a"),
  }));
  const callee = { name: chance.name("f"), parameters, result, performs: outer.hasHandlers && chance.oneIn(3) };
  callee.body = write({ ...outer, variables: parameters, returns: result, performs: callee.performs }, callee);
  const heads = parameters.map(
    ({ name, type, lent, mutable }) => `${name}: ${lent ? (mutable ? "mut " : "ref ") : ""}${type.text}`,
  );
  return Object.assign(callee, {
    text: `fn ${callee.name}(${heads.join(", ")}) -> ${result.text} ${callee.body.text}`,
  });
}
