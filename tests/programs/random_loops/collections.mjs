// Expressions that make and read arrays, strings and maps.
import { applying, binary, constant, expression, operands } from "../random/expressions.mjs";
import { declaring, freezing } from "../random/scope.mjs";
import { BOOL, INT, STRING, showBare } from "../random/types.mjs";
import { listed, runAll } from "../random/values.mjs";
import { disguised, intLiteral, number, smallNumber } from "./numbers.mjs";
import { findPlace, indexInto, lengthOf, valueAt } from "./places.mjs";
import { CHAR } from "./types.mjs";
import { bytesOf, outOfBounds, position, runtimeError, short, spend, totalOrder } from "./values.mjs";

const TEXTS = ["", "a", "bc", "é", "naïve café", "日本語 text", "a😀b", "plain and longer", " Mixed, Case "];

export const isSequence = (type) => type.element || type === STRING;
export const entryIn = (entries, key) => entries.findIndex(([known]) => totalOrder(known, key) === 0);

export function stringLiteral({ chance }) {
  const text = chance.pick(TEXTS);
  return constant(`"${text}"`, bytesOf(text));
}

export function charLiteral({ chance }) {
  const text = chance.pick(["a", "z", "é", "語", "😀"]);
  return constant(`'${text}'`, bytesOf(text));
}

export function arrayLiteral(scope, type) {
  const { chance } = scope;
  const isTable = type.element === INT && chance.oneIn(2);
  const items = isTable
    ? chance.several(3, 9, () => intLiteral(scope))
    : operands(
        scope,
        chance.several(1, 3, () => type.element),
      );
  return applying(`[${listed(items)}]`, items, (...values) => values);
}

export const emptyMap = (_, type) => constant(`({ let empty: ${type.text} = Map::new(); empty })`, []);

export function repetition(scope, type) {
  const { chance } = scope;
  const item = expression(scope, type.element);
  const written = number(chance.oneIn(4) ? chance.below(4) : scope.width + chance.pick([0, 0, 0, 1, -1]));
  const count = chance.oneIn(2) ? disguised(scope, written) : written;
  return applying(`[${item.text}; ${count.text}]`, [item, count], (value, n) => {
    if (n < 0) throw runtimeError(`negative count: ${n}`);
    return Array(Number(n)).fill(value);
  });
}

export const concatenation = (scope, type) => binary(scope, type, "++", (a, b) => short(a.concat(b)));

function found(scope, test) {
  const place = findPlace(scope, test);
  return place && { ...valueAt(place), type: place.type };
}

export function length(scope) {
  const measured = found(scope, isSequence);
  return measured && lengthOf(measured);
}

export function slice(scope, type) {
  const whole = found(scope, (candidate) => candidate === type);
  if (!whole) return null;
  const start = scope.chance.oneIn(2) ? smallNumber(scope) : indexInto(scope, whole);
  const end = scope.chance.oneIn(2) ? lengthOf(whole) : indexInto(scope, whole);
  return applying(`${whole.text}[${start.text}:${end.text}]`, [whole, start, end], (items, from, to) => {
    const what = `slice out of bounds: ${from}:${to}`;
    if (to > items.length || (to < 0 && from >= 0)) throw outOfBounds(to, items, what);
    if (from < 0 || from > to) throw outOfBounds(from, items, what);
    return items.slice(Number(from), Number(to));
  });
}

/** A look into a constant array. */
export function tableEntry(scope) {
  const entries = scope.chance.several(2, 8, () => intLiteral(scope));
  const table = applying(`[${listed(entries)}]`, entries, (...values) => values);
  const index = indexInto(scope, table);
  return applying(`${table.text}[${index.text}]`, [table, index], (items, at) => items[position(items, at)]);
}

export function byteAt(scope) {
  const text = found(scope, (type) => type === STRING);
  if (!text) return null;
  const index = indexInto(scope, text);
  const read = (bytes, at) => (at >= 0 && at < bytes.length ? BigInt(bytes.charCodeAt(Number(at))) : -1n);
  return applying(`string_char_code_at(${text.text}, ${index.text})`, [text, index], read);
}

export function shown(scope) {
  const value = found(scope, (type) => type === CHAR) ?? expression(scope, INT);
  return applying(`show(${value.text})`, [value], String);
}

export function interpolation(scope) {
  const types = scope.chance.several(1, 2, () =>
    scope.chance.pick(scope.types.filter(({ size, show }) => size === 1 && show)),
  );
  const parts = operands(freezing(scope), types);
  const join = (...values) => short(values.map((value, i) => showBare(types[i], value)).join(":"));
  return applying(`"${parts.map(({ text }) => `\${${text}}`).join(":")}"`, parts, join);
}

// The lambda captures what the variables hold when it is made, and the call that takes it comes straight after.
function withLambda(scope, head, parts, parameterTypes, result, apply) {
  const parameters = parameterTypes.map((type) => ({ name: scope.chance.name("x"), type }));
  const inside = { ...declaring(freezing(scope), parameters), returns: null, inLoop: false, itself: null };
  const body = expression({ ...inside, depth: scope.depth + 1 }, result);
  const run = (frame) => {
    const values = runAll(parts, frame);
    const own = { ...frame, variables: { ...frame.variables } };
    return apply(...values, (...given) => {
      spend(frame);
      for (const [i, { name }] of parameters.entries()) own.variables[name] = given[i];
      return body.run(own);
    });
  };
  const heads = parameters.map(({ name, type }) => `${name}: ${type.text}`).join(", ");
  return { text: `${head}(${listed(parts)}, |${heads}| ${body.text})`, run };
}

export function mapping(scope, type) {
  const items = found(scope, ({ element }) => element);
  return items && withLambda(scope, "map", [items], [items.type.element], type.element, (all, f) => all.map(f));
}

export function filtering(scope, type) {
  const items = found(scope, (candidate) => candidate === type);
  return items && withLambda(scope, "filter", [items], [type.element], BOOL, (all, f) => all.filter(f));
}

export function folding(scope, type) {
  const items = found(scope, ({ element }) => element);
  if (!items) return null;
  const parts = [items, expression({ ...freezing(scope), depth: 0 }, type)];
  return withLambda(scope, "fold", parts, [type, items.type.element], type, (all, first, f) => all.reduce(f, first));
}

export function lookup(scope, type) {
  const map = found(scope, ({ item }) => item === type);
  if (!map) return null;
  const [key, fallback] = operands(freezing(scope), [map.type.key, type]);
  const get = (entries, wanted, otherwise) => entries[entryIn(entries, wanted)]?.[1] ?? otherwise;
  return applying(`${map.text}.get(${key.text}).unwrap_or(${fallback.text})`, [map, key, fallback], get);
}

export function membership(scope) {
  const map = found(scope, ({ key }) => key);
  if (!map) return null;
  const key = expression(freezing(scope), map.type.key);
  return applying(`${map.text}.contains(${key.text})`, [map, key], (entries, wanted) => entryIn(entries, wanted) >= 0);
}
