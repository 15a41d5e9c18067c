// Places: a variable and the steps into it. The judge knows a place by its `path`, and the model by its `steps`.
//
// `text` spells the place alone, and `base` before a field or an index, where a reference is followed unasked.
// Nothing may be moved out of a place that is `pinned`.
import { insist } from "../random/values.mjs";
import { SEALED } from "./types.mjs";

export const FOLLOW = "*";
// Every array has at least this many elements.
export const SHORTEST_ARRAY = 2;

export function variable(name, type, writable = false) {
  return { root: name, steps: [], path: `${name}.`, text: name, base: name, type, writable, pinned: false };
}

function inside(outer, step, key, text, type, changes) {
  return { ...outer, steps: [...outer.steps, step], path: `${outer.path}${key}.`, text, base: text, type, ...changes };
}

export function part(outer, index, type, key = outer.type.names[index]) {
  return inside(outer, index, key, `${outer.base}.${key}`, type, { pinned: outer.pinned || outer.type.hasDrop });
}

// All elements have one path, since any two of them conflict.
export function element(outer, index) {
  return inside(outer, index, "[]", `${outer.base}[${index}]`, outer.type.element, { pinned: true });
}

export function target(outer) {
  const { exclusive } = outer.type;
  const changes = { base: outer.base, writable: exclusive, pinned: true, behindShared: !exclusive };
  return inside(outer, FOLLOW, FOLLOW, `*${outer.text}`, outer.type.target, changes);
}

function children(place) {
  const { kind, parts = [] } = place.type;
  if (kind === "reference") return [target(place)];
  if (kind === "array") return Array.from({ length: SHORTEST_ARRAY }, (_, index) => element(place, index));
  return parts.flatMap((type, index) => (type === SEALED ? [] : part(place, index, type)));
}

export const placesIn = (place) => [place, ...children(place).flatMap(placesIn)];

export const declaring = (scope, variables) => ({
  ...scope,
  variables: [...scope.variables, ...variables.map(placesIn)],
});

/** A place that passes the test. Later variables are preferred, so that what is declared is soon used. */
export function findPlace(scope, test, how = "read") {
  const { chance, judge, mischief } = scope;
  const careless = mischief.wanted && chance.oneIn(4);
  const suits = (place) => test(place) && (careless || !judge.obstacle(place, how));
  const variables = scope.variables.filter((places) => places.some(suits));
  insist(variables.length > 0);
  const places = variables[Math.max(chance.below(variables.length), chance.below(variables.length))].filter(suits);
  return places[Math.min(chance.below(places.length), chance.below(places.length))];
}
