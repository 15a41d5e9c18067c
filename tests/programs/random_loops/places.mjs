// Places, whose indices lie in, at and just past the ends of their arrays.
//
// A place has a `root` variable and `steps`, each of which is code that gives a field's number or an index.
import { applying, constant, expression } from "../random/expressions.mjs";
import { freezing } from "../random/scope.mjs";
import { INT } from "../random/types.mjs";
import { runAll } from "../random/values.mjs";
import { combining, counter, number, smallNumber, variable } from "./numbers.mjs";
import { position } from "./values.mjs";

export const without = (scope, hidden) => ({ ...scope, variables: scope.variables.filter((one) => !hidden(one)) });

export function lengthOf(code) {
  return applying(`len(${code.text})`, [code], ({ length }) => BigInt(length));
}

export function valueAt(place) {
  const step = (frame) => (value, next) => value[position(value, next.run(frame))];
  return { text: place.whole, run: (frame) => place.steps.reduce(step(frame), frame.variables[place.root]) };
}

const anyNumber = (scope) => expression({ ...freezing(scope), depth: Math.min(scope.depth, 1) }, INT);
const offset = (scope) => (scope.chance.oneIn(2) ? smallNumber(scope) : variable(scope));

function wrapped(scope, length) {
  const value = scope.chance.oneIn(2) ? counter(scope) : anyNumber(scope);
  return combining(combining(combining(value, "%", length), "+", length), "%", length);
}

/** So few that two places are often the same. */
export const FEW_INDICES = [counter, counter, () => number(0), () => number(0), variable];

/** Those whose checks can be taken out of a loop. */
export const PLAIN_INDICES = [
  counter,
  counter,
  counter,
  counter,
  smallNumber,
  variable,
  variable,
  (scope) => combining(counter(scope), "+", offset(scope)),
  (scope) => combining(combining(offset(scope), "+", counter(scope)), scope.chance.pick(["+", "-"]), offset(scope)),
  (scope) => combining(counter(scope), "+", variable(scope)),
  (scope) => combining(offset(scope), scope.chance.pick(["+", "-"]), counter(scope)),
];

export const INDICES = [
  ...PLAIN_INDICES,
  wrapped,
  wrapped,
  (scope, length) => combining(counter(scope), "%", length),
  (scope, length) => combining(counter(scope), "%", length),
  (scope) => combining(counter(scope), scope.chance.pick(["-", "/", ">>", "^"]), offset(scope)),
  (scope) => combining(combining(counter(scope), "*", offset(scope)), "+", counter(scope)),
  (scope, length) => combining(combining(length, "-", number(1)), "-", counter(scope)),
  (scope, length) => combining(length, "-", smallNumber(scope)),
  (scope) => combining(anyNumber(scope), "&", number(scope.chance.pick([1, 3, 7]))),
  (scope) => scope.depth >= 0 && anyNumber(scope),
];

export function indexInto(scope, sequence) {
  return scope.chance.attempt(scope.theme.indices, { ...scope, depth: scope.depth - 1 }, lengthOf(sequence));
}

function within(outer, type, suffix, step) {
  const text = outer.text + suffix;
  return { ...outer, type, text, whole: text, steps: [...outer.steps, step] };
}

const partsOf = ({ element, fields = [] }) => (element ? [element] : fields);
const leadsTo = (type, test) => test(type) || partsOf(type).some((part) => leadsTo(part, test));

function descend(scope, place, test) {
  const { type } = place;
  const ways = [...partsOf(type).keys()].filter((i) => leadsTo(partsOf(type)[i], test));
  if (test(type) && (ways.length === 0 || scope.chance.oneIn(2))) return place;
  if (type.element) {
    const index = indexInto(scope, valueAt(place));
    return descend(scope, within(place, type.element, `[${index.text}]`, index), test);
  }
  // Only a few fields of a wide struct are used, so that a read often meets a write.
  const field = scope.chance.pick(ways.slice(0, 3));
  return descend(scope, within(place, type.fields[field], `.${type.names[field]}`, constant("", field)), test);
}

/** A place whose type passes the test, if there is one. */
export function findPlace(scope, test, variables = scope.variables) {
  const all = variables.filter(({ type }) => leadsTo(type, test));
  const containers = all.filter(({ type }) => !test(type));
  const roots = containers.length > 0 && scope.chance.oneIn(scope.theme.elementOdds) ? containers : all;
  if (roots.length === 0) return null;
  const { name, type, lent } = scope.chance.pick(roots);
  return descend(scope, { root: name, type, text: name, whole: lent ? `(*${name})` : name, steps: [] }, test);
}

export function findMutablePlace(scope, test) {
  const mutables = scope.variables.filter(({ mutable }) => mutable);
  return findPlace(scope, test, mutables);
}

export function placeValue(scope, type) {
  const place = findPlace(scope, (found) => found === type);
  return place && valueAt(place);
}

function changed(value, path, depth, change) {
  if (depth === path.length) return change(value);
  const at = position(value, path[depth]);
  const copy = value.slice();
  copy[at] = changed(value[at], path, depth + 1, change);
  return copy;
}

/** Evaluates the indices. They are checked only when the place is read or changed. */
export function locate(place, frame) {
  const path = runAll(place.steps, frame);
  return {
    read: () => path.reduce((value, step) => value[position(value, step)], frame.variables[place.root]),
    change(change) {
      frame.variables[place.root] = changed(frame.variables[place.root], path, 0, change);
    },
  };
}
