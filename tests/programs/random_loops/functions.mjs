// Functions: loops over lent places, small helpers, and recursion on a counter or on a linked value.
import { applying, expression } from "../random/expressions.mjs";
import { binding, variantPattern } from "../random/patterns.mjs";
import { declaring, deeper, parameterText } from "../random/scope.mjs";
import { block, braced, declaration, statement, statements } from "../random/statements.mjs";
import { BOOL, INT, variantText } from "../random/types.mjs";
import { recursion } from "./calls.mjs";
import { assignment } from "./changes.mjs";
import { loop } from "./loops.mjs";
import { combining, comparing, forking, named, number } from "./numbers.mjs";
import { placeValue } from "./places.mjs";
import { randomRange, refinedText } from "./proofs.mjs";
import { arrayType } from "./types.mjs";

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
  const text = variantText(type.variants[tag].name, parts);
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
  // Only a function that returns an Option or a Result can use `?`, so those get more than their share.
  const result = (chance.oneIn(2) && types.find(({ payload }) => payload)) || chance.pick([INT, INT, BOOL, ...types]);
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

function copiedParameter(scope) {
  const type = scope.chance.pick([INT, ...scope.types]);
  return { type, range: type === INT && scope.hasProofs && randomRange(scope) };
}

function headText(parameter) {
  return parameter.range ? `${parameter.name}: ${refinedText(parameter.range)}` : parameterText(parameter);
}

function functionWith(outer, typeParameters, extra) {
  const { chance, types } = outer;
  const { write, first, result } = randomShape(outer);
  const copies = chance.several(0, 2, () => copiedParameter(outer));
  const lent = chance.several(write === loopsBody ? 1 : 0, write === loopsBody ? 3 : 1, () => ({
    type: chance.pick([...types, ...types.slice(1), types.at(-1)]),
    lent: true,
    mutable: !chance.oneIn(3),
  }));
  const callbacks = types.filter(({ kind }) => kind === "function").map((type) => ({ type }));
  const parameters = [...first, ...copies, ...extra, ...callbacks, ...lent].map((parameter) => ({
    name: chance.name("a"),
    ...parameter,
  }));
  const callee = { name: chance.name("f"), parameters, result, performs: outer.hasHandlers && chance.oneIn(3) };
  callee.body = write({ ...outer, variables: parameters, returns: result, performs: callee.performs }, callee);
  const head = `fn ${callee.name}${typeParameters}(${parameters.map(headText).join(", ")}) -> ${result.text}`;
  return { text: `${head} ${callee.body.text}`, callees: [callee] };
}

/** The `text` of a new function, and the `callees` that it adds. */
export const randomFunction = (scope) => functionWith(scope, "", []);

// The body knows nothing of `T`, and has a parameter for its only literal. Each instance is a callee with that body.
const OPAQUE = { kind: "opaque", text: "T", size: 1 };
const WITNESS = { name: "witness", type: OPAQUE };

export const opaqueLiteral = () => named(WITNESS.name);

function instance(callee, argument) {
  const replaced = (type) => (type === OPAQUE ? argument : type.element === OPAQUE ? arrayType(argument) : type);
  const parameters = callee.parameters.map((parameter) => ({ ...parameter, type: replaced(parameter.type) }));
  return { ...callee, parameters, result: replaced(callee.result) };
}

export function genericFunction(scope) {
  const { chance, types } = scope;
  const { text, callees } = functionWith({ ...scope, types: [...types, OPAQUE, arrayType(OPAQUE)] }, "[T]", [WITNESS]);
  const data = types.filter(({ show, key }) => show && !key);
  return { text, callees: chance.several(2, 2, () => instance(callees[0], chance.pick(data))) };
}
