// What generated code may use at one point, and the places it can reach from there.
//
// A scope is `{ chance, grammar, types, functions, variables, returns, inLoop, depth }`. It is never changed. Its
// grammar lists the makers of expressions and of statements, so that another generator can bring its own.
import { INT } from "./types.mjs";
import { readPath, replacePath } from "./values.mjs";

// No array is ever empty, so this makes an index of any number.
export const WRAP = "fn wrap(n: Int, length: Int) -> Int = (n % length + length) % length;";
const wrap = (n, length) => ((Number(n % BigInt(length)) % length) + length) % length;

export const showable = ({ chance, types }) => chance.pick(types.filter(({ show }) => show));
export const deeper = (scope) => ({ ...scope, depth: scope.depth - 1 });
export const declaring = (scope, variables) => ({ ...scope, variables: [...scope.variables, ...variables] });

export function parameterText({ name, type, mutable, lent }) {
  const mode = mutable ? "mut " : "ref ";
  return `${name}: ${lent ? mode : ""}${type.text}`;
}

/** The scope in which the variables so far can only be read. */
export function freezing(scope) {
  return { ...scope, variables: scope.variables.map((variable) => ({ ...variable, mutable: false })) };
}

// A place has a `root` variable, and `locate` evaluates its indices to a path from there.
function placeOf({ name, type, mutable, lent }) {
  return { root: name, type, mutable, text: name, whole: lent ? `(*${name})` : name, locate: () => [] };
}

function within(outer, type, suffix, step) {
  const text = outer.text + suffix;
  return { ...outer, type, text, whole: text, locate: (frame) => [...outer.locate(frame), step(frame)] };
}

function elementOf(scope, array) {
  const counters = scope.variables.filter(({ type, lent }) => type === INT && !lent);
  if (counters.length === 0 || scope.chance.oneIn(2)) return within(array, array.type.element, "[0]", () => 0);
  const { name } = scope.chance.pick(counters);
  const index = (frame) => wrap(frame.variables[name], read(array, frame).length);
  return within(array, array.type.element, `[wrap(${name}, len(${array.whole}))]`, index);
}

function placesInside(scope, place) {
  const { element, fields = [], names } = place.type;
  const parts = fields.map((type, i) => within(place, type, `.${names[i]}`, () => i));
  if (element) parts.push(elementOf(scope, place));
  return [place, ...parts.flatMap((part) => placesInside(scope, part))];
}

/** A place that passes the test, if there is one. Types are equally likely, however many places each has. */
export function findPlace(scope, test) {
  const places = scope.variables.flatMap((variable) => placesInside(scope, placeOf(variable))).filter(test);
  if (places.length === 0) return null;
  const type = scope.chance.pick([...new Set(places.map((place) => place.type))]);
  return scope.chance.pick(places.filter((place) => place.type === type));
}

export function read(place, frame, path = place.locate(frame)) {
  return readPath(frame.variables[place.root], path);
}

export function write(place, frame, path, value) {
  frame.variables[place.root] = replacePath(frame.variables[place.root], path, value);
}
