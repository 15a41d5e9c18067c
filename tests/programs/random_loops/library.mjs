// Calls of functions that are not generated: the standard library's, and the generic ones below.
import { applying, operands } from "../random/expressions.mjs";
import { freezing } from "../random/scope.mjs";
import { BOOL, INT, STRING, showBare } from "../random/types.mjs";
import { compare, insist, listed } from "../random/values.mjs";
import { report } from "./changes.mjs";
import { OPERATORS } from "./numbers.mjs";
import { RANKED_OPERATORS } from "./ranked.mjs";
import { arrayType, CHAR, FLOAT, RANKED } from "./types.mjs";
import { bytesOf, charsOf, LARGEST, runtimeError, SMALLEST, short, textOf, totalOrder } from "./values.mjs";

export const GENERIC_LIBRARY = `pub fn larger[T: Ord](a: T, b: T) -> T = match a.cmp(b) { Greater => a, _ => b };
pub fn thrice<T>(a: T, b: T) -> T where T: Add = a + b + a;
pub fn labelled[T](value: T) -> String = "<\${value}|\${[value]}>";
pub fn first_of[T](whole: { a: T, ..rest }) -> T = whole.a;
pub fn with_first[T](whole: { a: T, ..rest }, a: T) -> { a: T, ..rest } = #{ a: a, ..whole };
pub fn refitted[T](whole: { a: T, ..rest }, a: T) -> { a: T, ..rest } = #{ a: a, ..(whole \\ a) };`;

const [STRINGS, CHARS] = [arrayType(STRING), arrayType(CHAR)];
const clamp = (n, high) => Math.min(Math.max(Number(n), 0), high);

function whole(x) {
  if (!(x >= SMALLEST && x <= LARGEST)) throw runtimeError("the Float does not fit in an Int");
  return BigInt(x);
}

function scalar(code) {
  const isScalar = code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  if (!isScalar) throw runtimeError(`not a Unicode scalar value: ${code}`);
  const letter = String.fromCodePoint(Number(code));
  // The evaluator's `show` has no escapes.
  insist(/[\p{L}\p{N}]/u.test(letter));
  return bytesOf(letter);
}

function part(text, start, count) {
  const from = clamp(start, text.length);
  return text.slice(from, from + clamp(count, text.length));
}

const pieces = (text, separator) => (separator === "" ? charsOf(text) : text.split(separator));
const replaced = (text, old, next) => (old === "" ? ["", ...charsOf(text), ""] : text.split(old)).join(next);

// Each is the function's name, its parameters, its result and what it does.
const FIXED = [
  ["int", [FLOAT], INT, (x) => whole(Math.trunc(x))],
  ["floor", [FLOAT], INT, (x) => whole(Math.floor(x))],
  ["ceil", [FLOAT], INT, (x) => whole(Math.ceil(x))],
  ["round", [FLOAT], INT, (x) => whole(Math.sign(x) * Math.round(Math.abs(x)))],
  ["-", [FLOAT], FLOAT, (x) => -x],
  ["abs", [FLOAT], FLOAT, Math.abs],
  ["sqrt", [FLOAT], FLOAT, Math.sqrt],
  ["min", [FLOAT, FLOAT], FLOAT, (a, b) => (compare(b, a) < 0 ? b : a)],
  ["max", [FLOAT, FLOAT], FLOAT, (a, b) => (compare(b, a) > 0 ? b : a)],
  ["char_to_int", [CHAR], INT, (bytes) => BigInt(textOf(bytes).codePointAt(0))],
  ["int_to_char", [INT], CHAR, scalar],
  ["string::is_alpha", [CHAR], BOOL, (bytes) => /^[a-zA-Z]/.test(bytes)],
  ["string::chars", [STRING], CHARS, charsOf],
  ["trim", [STRING], STRING, (text) => text.replace(/^ +| +$/g, "")],
  ["to_uppercase", [STRING], STRING, (text) => text.replace(/[a-z]/g, (letter) => letter.toUpperCase())],
  ["to_lowercase", [STRING], STRING, (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())],
  ["string_sub", [STRING, INT, INT], STRING, part],
  ["string_find", [STRING, STRING], INT, (text, wanted) => BigInt(text.indexOf(wanted))],
  ["string::starts_with", [STRING, STRING], BOOL, (text, start) => text.startsWith(start)],
  ["string::ends_with", [STRING, STRING], BOOL, (text, end) => text.endsWith(end)],
  ["string::split", [STRING, STRING], STRINGS, pieces],
  ["string::join", [STRINGS, STRING], STRING, (parts, separator) => short(parts.join(separator))],
  ["string::replace", [STRING, STRING, STRING], STRING, (...texts) => short(replaced(...texts))],
  ["thrice", [INT, INT], INT, (a, b) => OPERATORS["+"](OPERATORS["+"](a, b), a)],
  ["thrice", [FLOAT, FLOAT], FLOAT, (a, b) => a + b + a],
  ["thrice", [RANKED, RANKED], RANKED, (a, b) => RANKED_OPERATORS["+"](RANKED_OPERATORS["+"](a, b), a)],
];

const isScalar = (type) => type?.size === 1 && type.show;
const withFirst = (fields, first) => fields.with(0, first);

const onScalar = (type) => [
  ["larger", [type, type], type, (a, b) => (totalOrder(a, b) > 0 ? a : b)],
  ["labelled", [type], STRING, (value) => short(`<${showBare(type, value)}|[${type.show(value)}]>`)],
];

const onScalars = (type) => [
  ["collections::sort", [type], type, (items) => items.toSorted(totalOrder)],
  ["contains", [type, type.element], BOOL, (items, wanted) => items.some((item) => compare(item, wanted) === 0)],
];

const onStruct = (type) => [
  ["first_of", [type], type.fields[0], ([first]) => first],
  [type.isRecord ? "refitted" : "with_first", [type, type.fields[0]], type, withFirst],
];

/** The functions that a case with these types can call. */
export function libraryFor(types) {
  const generic = types.flatMap((type) => [
    ...(isScalar(type) ? onScalar(type) : []),
    ...(isScalar(type.element) ? onScalars(type) : []),
    ...(type.element ? [["collections::reverse", [type], type, (items) => items.toReversed()]] : []),
    ...(type.kind === "struct" ? onStruct(type) : []),
  ]);
  return [...FIXED.filter(([, parameters]) => parameters.every((type) => types.includes(type))), ...generic];
}

/** Prints what any of the functions gives. */
export function libraryReport(scope) {
  const [, , result] = scope.chance.pick(scope.library);
  return result.show && report(result, libraryCall(scope, result));
}

// Some arguments are borrowed, so none may change a variable.
export function libraryCall(scope, type) {
  const fitting = scope.library.filter(([, , result]) => result === type);
  if (fitting.length === 0) return null;
  const [name, parameters, , operate] = scope.chance.pick(fitting);
  const parts = operands(freezing(scope), parameters);
  return applying(`(${name}(${listed(parts)}))`, parts, operate);
}
