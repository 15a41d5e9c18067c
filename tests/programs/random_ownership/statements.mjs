// Random statements and blocks. A statement that declares variables lists them in `declares`.
import { conditional, consumingLoop, countedLoop, earlyExit, lendingLoop, match, openLoop } from "./control.mjs";
import { call, closureCall, deeper, expression, fresh, isData } from "./expressions.mjs";
import { look } from "./library.mjs";
import { bind, borrow, braced, operation, scoped, sequence, take, temporary } from "./nodes.mjs";
import { lentSubject, ownedSubject, pattern } from "./patterns.mjs";
import { declaring, FOLLOW, findPlace, variable } from "./places.mjs";
import { CLOSURE, DATA, INT, option, reference, tuple } from "./types.mjs";
import { vetted } from "./vetting.mjs";

function letOf({ chance }, type, value) {
  const place = variable(chance.name("v"), type, true);
  return { ...bind(place, value), text: `let mut ${place.text}: ${type.text} = ${value.text};`, declares: [place] };
}

export function declaration(scope, type = scope.chance.pick(DATA)) {
  return letOf(scope, type, scoped(expression(scope, type)));
}

/** The type of a reference to something in scope, alone or inside a tuple or an Option. */
export function lendingType(scope) {
  const lent = () => {
    const { type, writable } = findPlace(scope, isData);
    return reference(type, writable && scope.chance.oneIn(2));
  };
  return scope.chance.pick([lent, lent, lent, lent, () => option(lent()), () => tuple(lent(), lent())])();
}

const referenceDeclaration = (scope) => declaration(scope, lendingType(scope));
const closureDeclaration = (scope) => declaration(scope, CLOSURE);

// The temporary lasts as long as the variable.
function extendedTemporary(scope) {
  const type = scope.chance.pick(DATA);
  const { place, filled } = temporary(scope.chance, type, scoped(fresh(scope, type)));
  const lent = borrow({ ...place, text: place.base }, false);
  return letOf(scope, reference(type, false), sequence([filled, lent]));
}

// The model cannot end a temporary before variables that come after it, so the subject is never one.
function destructuring(scope) {
  const matched = scope.chance.pick([ownedSubject, lentSubject])(
    scope,
    ({ parts, moves, lends, hasDrop }) => parts && (moves || lends) && !hasDrop,
  );
  const { text, bindings } = pattern(scope.chance, matched);
  const node = sequence([matched.filled, ...bindings], `let ${text} = ${matched.text};`);
  return { ...node, declares: bindings.map(({ place }) => place) };
}

function assignmentTo(scope, suits) {
  const place = findPlace(scope, (found) => found.writable && suits(found), "assign");
  const value = expression(scope, place.type);
  return scoped({
    text: `${place.text} = ${value.text};`,
    check: (judge) => judge.assign(place, value.check(judge)),
    run: (model) => model.assign(place, value.run(model)),
  });
}

const assignment = (scope) => assignmentTo(scope, () => true);
const revival = (scope) => assignmentTo(scope, (place) => scope.judge.obstacle(place, "read"));
const repointing = (scope) => assignmentTo(scope, ({ type }) => type.lends);
const writeThrough = (scope) => assignmentTo(scope, ({ steps }) => steps.includes(FOLLOW));

// The operand comes first, and only then is the place lent.
function update(scope, suits, operandType, spell, change) {
  const place = findPlace(scope, ({ type, writable }) => writable && suits(type));
  const operand = expression(scope, operandType(place.type));
  const run = (model, value, lent) => change(model.follow(lent), value);
  return scoped(operation(scope.chance, spell(place, operand.text), [operand, borrow(place, true)], run));
}

const increase = (scope) =>
  update(
    scope,
    (type) => type === INT,
    (type) => type,
    (place, amount) => `${place.text} += ${amount};`,
    (cell, amount) => Object.assign(cell, { value: cell.value + amount }),
  );

const push = (scope) =>
  update(
    scope,
    (type) => type.element,
    (type) => type.element,
    (place, item) => `${place.base}.push(${item});`,
    (cell, value) => cell.value.cells.push({ value }),
  );

function printOf(scope, suits) {
  const place = findPlace(scope, (found) => isData(found) && suits(found));
  return { ...take(place, false), text: `println(${place.text});`, run: (model) => look(model, model.peek(place)) };
}

const print = (scope) => printOf(scope, () => true);
const readThrough = (scope) => printOf(scope, ({ steps }) => steps.includes(FOLLOW));

function discarded({ chance }, value) {
  return scoped(sequence([temporary(chance, null, value).filled], `${value.text};`));
}

const earlyDrop = (scope) =>
  discarded(scope, take(findPlace(scope, ({ type, pinned }) => type.moves && !type.lends && !pinned)));
const closureStatement = (scope) => discarded(scope, closureCall(scope));

export function callStatement(scope) {
  if (scope.functions.length === 0) return null;
  const callee = scope.chance.pick(scope.functions);
  const value = call(scope, callee);
  return callee.result && scope.chance.oneIn(2) ? letOf(scope, callee.result, scoped(value)) : discarded(scope, value);
}

function compoundStatement(scope) {
  const makers = [conditional, conditional, match, match, earlyExit, earlyExit];
  const node = scope.chance.pick([...makers, countedLoop, openLoop, lendingLoop, consumingLoop])(scope);
  return node && scoped(node);
}

const DECLARATIONS = [declaration, declaration, closureDeclaration, destructuring];
const BORROWS = [referenceDeclaration, referenceDeclaration, referenceDeclaration, extendedTemporary, repointing];
const CHANGES = [assignment, revival, revival, writeThrough, writeThrough, increase, push, earlyDrop];
const USES = [print, readThrough, readThrough, readThrough, closureStatement, callStatement, callStatement];
const SIMPLE = [...DECLARATIONS, ...BORROWS, ...CHANGES, ...USES];
const MAKERS = [...SIMPLE, ...Array(8).fill(compoundStatement)];

/** A block of one statement from each list of makers. */
export function blockOf(outer, lists) {
  let scope = outer;
  const nodes = lists.map((makers) => {
    const made = vetted(scope, makers);
    scope = declaring(made.scope, made.node.declares ?? []);
    return made.node;
  });
  return braced(nodes);
}

export const statements = (scope, count) => Array(count).fill(scope.depth > 0 ? MAKERS : SIMPLE);

/** A short inner block, which ends with what `makeLast` makes if that is given. */
export function block(outer, makeLast) {
  const scope = deeper(outer);
  const count = scope.chance.below(3) + (makeLast ? 0 : 1);
  return blockOf(scope, [...statements(scope, count), ...(makeLast ? [[makeLast]] : [])]);
}
