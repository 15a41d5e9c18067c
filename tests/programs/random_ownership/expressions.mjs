// Random expressions of a given type. A maker that finds nothing to work with gives null or throws Unsuitable.
import { typed, variantText } from "../random/types.mjs";
import { insist, Jump, listed } from "../random/values.mjs";
import { conditional, match } from "./control.mjs";
import { LIBRARY, look, MAKE, toss } from "./library.mjs";
import { compound } from "./model.mjs";
import { bind, borrow, choice, constant, operation, scoped, sequence, take, temporary } from "./nodes.mjs";
import { FOLLOW, findPlace, placesIn, SHORTEST_ARRAY } from "./places.mjs";
import { CLOSURE, DATA, fieldsText, INT, OPTIONS, RESOURCE, SEALED } from "./types.mjs";
import { attempt } from "./vetting.mjs";

export const deeper = (scope) => ({ ...scope, depth: scope.depth - 1 });
export const isData = ({ type }) => !type.lends && type !== CLOSURE;

function built(scope, type, types, spell, variant) {
  const parts = types.map((inner) => expression(deeper(scope), inner));
  return operation(scope.chance, spell(parts), parts, (_, ...values) => compound(type, values, variant), type.lends);
}

function constructed(scope, type) {
  const { name, parts } = scope.chance.pick(type.payload ? [...type.variants, type.variants[1]] : type.variants);
  // A generic parameter cannot tell which type a bare `None` has.
  const spell = (values) => (name === "None" && !type.lends ? typed(type, name) : variantText(name, values));
  return built(scope, type, parts, spell, name);
}

function lambda(scope) {
  const place = findPlace(scope, (found) => isData(found) && found.steps.length === 0);
  const text = `|| look(${place.text})`;
  return operation(scope.chance, text, [take(place)], (_, captured) => ({ captured, copies: 1 }));
}

function lend(scope, { target, exclusive }, isArgument = false) {
  const place = findPlace(scope, ({ type, writable }) => type === target && (writable || !exclusive));
  const isImplicit = (isArgument || place.steps.at(-1) === FOLLOW) && scope.chance.oneIn(2);
  return borrow(place, exclusive, isImplicit ? place.base : undefined);
}

const LITERALS = {
  int: ({ chance }) => constant(chance.below(100)),
  sealed: () => constant(""),
  struct: (scope, type) =>
    type === RESOURCE ? call(scope, MAKE) : built(scope, type, type.parts, (parts) => fieldsText(type, parts)),
  tuple: (scope, type) => built(scope, type, type.parts, (parts) => `(${listed(parts)})`),
  enum: constructed,
  array: (scope, type) => {
    const types = scope.chance.several(SHORTEST_ARRAY, SHORTEST_ARRAY + 1, () => type.element);
    return built(scope, type, types, (parts) => `[${listed(parts)}]`);
  },
  closure: lambda,
  reference: lend,
};

const literal = (scope, type) => LITERALS[type.kind](scope, type);

function stored(scope, type) {
  if (type.kind === "reference") return lend(scope, type);
  const mayBePinned = !type.moves || scope.mischief.wanted === "pinned";
  return take(findPlace(scope, (place) => place.type === type && (mayBePinned || !place.pinned)));
}

function partOfTemporary(scope, type) {
  const whole = scope.chance.pick(DATA);
  const suits = (place) => place.steps.length > 0 && place.type === type && !(type.moves && place.pinned);
  if (!whole.parts) return null;
  const { place, filled } = temporary(scope.chance, whole, fresh(deeper(scope), whole));
  const parts = placesIn(place).filter(suits);
  return parts.length > 0 && sequence([filled, take(scope.chance.pick(parts))]);
}

/** An expression that is not a place, so that its value is a temporary. */
export const fresh = (scope, type) => attempt(scope, scope.depth > 0 ? [literal, called] : [literal], type);

// Only a variable can be lent as `mut`.
function lentTemporary(scope, { target, exclusive }) {
  if (exclusive) return null;
  const value = fresh(scope, target);
  const { place } = temporary(scope.chance, target, value);
  // A plain value has no drop, and the compiler keeps it for as long as it is borrowed.
  return sequence([bind({ ...place, lasts: !target.moves }, value), borrow(place, false, `&${place.base}`)]);
}

const givenUp = (scope, wanted) =>
  take(
    findPlace(scope, ({ type, pinned }) => type === wanted && !pinned),
    true,
  );

/** A value that is surely taken: a place behind a reference might be copied or lent instead. */
export const givenAway = (scope, type) => attempt(scope, [givenUp, fresh], type);

function argument(scope, { type, owned }) {
  if (owned) return givenAway(scope, type);
  if (type.kind !== "reference") return expression(scope, type);
  const lentPlace = () => lend(scope, type, true);
  return attempt(scope, [lentPlace, lentPlace, lentPlace, expression, lentTemporary], type);
}

export function call(scope, { name, parameters, result, run }) {
  const values = parameters.map((parameter) => argument(deeper(scope), parameter));
  return operation(scope.chance, `${name}(${listed(values)})`, values, run, result?.lends);
}

function called(scope, type) {
  const callees = scope.chance.pick([LIBRARY, scope.functions]).filter(({ result }) => result === type);
  return callees.length > 0 && call(scope, scope.chance.pick(callees));
}

function unwrapped(scope, type) {
  const wrapper = OPTIONS.find(({ payload }) => payload === type);
  if (!wrapper || !scope.returns?.payload) return null;
  const value = expression(deeper(scope), wrapper);
  const check = (judge) => {
    value.check(judge);
    judge.mayJump("return");
  };
  const run = (model) => {
    const { variant, cells } = value.run(model);
    if (variant === "None") throw new Jump("return", compound(scope.returns, [], "None"));
    return cells[0].value;
  };
  return { text: `(${value.text})?`, check, run };
}

function sum(scope, type) {
  if (type !== INT) return null;
  const terms = [expression(deeper(scope), INT), expression(deeper(scope), INT)];
  return operation(scope.chance, `((${terms[0].text} + ${terms[1].text}) % 100)`, terms, (_, a, b) => (a + b) % 100);
}

export function closureCall(scope, type = INT) {
  insist(type === INT);
  const place = findPlace(scope, (found) => found.type === CLOSURE);
  return { ...take(place), text: `${place.text}()`, run: (model) => look(model, model.peek(place).captured) };
}

function branching(scope, type) {
  if (scope.depth < 2) return null;
  const node = scope.chance.pick([conditional, match])(scope, type);
  return { ...node, text: `(${node.text})` };
}

const SIMPLE = [literal, stored];
const MAKERS = [...SIMPLE, ...SIMPLE, stored, called, called, partOfTemporary, unwrapped, sum, closureCall, branching];

export function expression(scope, type) {
  return type === SEALED ? literal(scope, type) : attempt(scope, scope.depth > 0 ? MAKERS : SIMPLE, type);
}

export const TOSS = { ...constant(true), text: "toss()", run: toss };

function parity(scope) {
  const value = expression(deeper(scope), INT);
  return operation(scope.chance, `(${value.text}) % 2 == 0`, [value], (_, number) => number % 2 === 0);
}

// The right side may move something, on only one of the paths.
function shortCircuit(scope) {
  const right = scoped(parity(scope));
  return scope.chance.oneIn(2)
    ? choice(`toss() && ${right.text}`, TOSS, right, constant(false))
    : choice(`toss() || ${right.text}`, TOSS, constant(true), right);
}

export const condition = (scope) => scoped(attempt(scope, [() => TOSS, () => TOSS, parity, shortCircuit]));
