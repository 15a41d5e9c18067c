// Random expressions of a given type. A maker that does not apply returns nothing.
import { declaring, deeper, findPlace, parameterText, read, showable } from "../random/scope.mjs";
import { BOOL, INT, STRING, showBare, typed, variantText } from "../random/types.mjs";
import { bounded, bracedText, listed } from "../random/values.mjs";
import { call, libraryCall } from "./calls.mjs";
import { arithmetic, faulty, tried } from "./faults.mjs";
import { handled } from "./handlers.mjs";
import { driven, keptFunction } from "./kept.mjs";
import { chain, give, print } from "./machine.mjs";
import {
  acting,
  applying,
  bindingAll,
  capturing,
  choice,
  constant,
  inspecting,
  parenthesised,
  targeting,
  variantPattern,
} from "./nodes.mjs";
import { insideLambda, variableOf } from "./scope.mjs";
import { block, waitingResource } from "./statements.mjs";

export const EXPRESSION_LIBRARY = `fn copy[T](value: T) -> T = value;
fn tell[T](label: String, value: T) -> T { print(label); println(value); value }`;

export const shallow = (scope) => ({ ...scope, depth: Math.min(scope.depth, 0) - 1 });

// One part may be deep, or a wide record would fill the program.
function parts(scope, types) {
  const deep = types.length > 0 && scope.chance.below(types.length);
  return types.map((type, i) => expression(i === deep ? scope : shallow(scope), type));
}

function composite(scope, types, spell, make = (...values) => values) {
  const made = parts(scope, types);
  return applying(spell(made), made, make);
}

function enumLiteral(scope, type) {
  const tag = scope.depth < -2 ? 0 : scope.chance.below(type.variants.length);
  const { name, fields } = type.variants[tag];
  const spell = (made) => (name === "None" ? typed(type, name) : variantText(name, made));
  return composite(scope, fields, spell, (...values) => ({ tag, fields: values }));
}

/** The value is `{ call, resume }`, with the `resume` that it may have captured. */
export function lambda(scope, takes, result, effects, body = (inside) => block(inside, result)) {
  const parameters = takes.map((parameter) => ({ ...parameter, name: scope.chance.name("x") }));
  const code = body({ ...declaring(insideLambda(scope, effects), parameters), returns: result });
  const run = (environment) =>
    capturing(environment, (captured) =>
      give({
        call: (...values) => targeting("return", code, bindingAll(captured, parameters, values)),
        resume: captured.resume,
      }),
    );
  const heads = parameters.map(parameterText);
  return { text: `(|${heads.join(", ")}| -> ${result.text} ${code.text})`, run };
}

export const integer = (n) => constant(n < 0 ? `(${n})` : `${n}`, BigInt(n));

// Halves are exact. A float is worth having because it is saved in a frame as no other value is.
export const FLOAT = { kind: "float", text: "Float", show: (x) => x.toFixed(1) };

function half(scope) {
  const number = expression(scope, INT);
  return applying(`(float(${number.text} % 100) + 0.5)`, [number], (n) => Number(n % 100n) + 0.5);
}

const LITERALS = {
  float: half,
  unit: () => constant("()"),
  int: ({ chance }) => integer(chance.below(12) - 2),
  bool: ({ chance }) => chance.pick([constant("true", true), constant("false", false)]),
  // A string that is made at run time is on the heap, where the debug build watches it.
  string: ({ chance }) => {
    const [text, n] = [chance.pick(["a", "bc", "a longer one "]), chance.below(100)];
    return chance.oneIn(3) ? constant(`"${text}"`, text) : constant(`("${text}" ++ show(${n}))`, text + n);
  },
  array: (scope, { element }) =>
    composite(
      scope,
      scope.chance.several(1, 3, () => element),
      (made) => `[${listed(made)}]`,
    ),
  tuple: (scope, { fields }) => composite(scope, fields, (made) => `(${listed(made)})`),
  struct: (scope, { text, fields, names }) =>
    composite(
      scope,
      fields,
      (made) => `(${text} #{ ${made.map((part, i) => `${names[i]}: ${part.text}`).join(", ")} })`,
    ),
  enum: enumLiteral,
  function: (scope, { parameter, result, effects }) => lambda(scope, [{ type: parameter }], result, effects),
  given: (scope, { literal }) => literal(scope),
};

export const literal = (scope, type) => LITERALS[type.kind](scope, type);

export const placeValue = (place) => ({
  text: place.whole,
  place,
  run: (environment) => inspecting(environment, (frame) => give(read(place, frame))),
});

export const named = (name) => placeValue({ root: name, whole: name, locate: () => [] });

// Listing the parts of every variable would take much of the generator's time, so only a few others are looked into.
function variable(scope, type) {
  const variables = scope.variables.filter((candidate) => candidate.type === type || scope.chance.oneIn(3));
  const place = findPlace({ ...scope, variables }, (found) => found.type === type);
  return place && placeValue(place);
}

/** An expression that stays borrowed while other code runs, which might assign to it if it were a mutable place. */
export function borrowable(scope, type) {
  const code = expression(scope, type);
  return code.place && variableOf(scope, code.place).mutable ? { ...code, text: `copy(${code.text})` } : code;
}

export function told(scope, type, code = expression(scope, type)) {
  if (!type.show) return null;
  const label = `${scope.chance.name("t")} `;
  const tell = ([value]) => chain(print(label + showBare(type, value)), () => give(value));
  return acting(`tell("${label}", ${code.text})`, [code], tell);
}

// Most depend on a number, so that the two resumptions of one continuation go different ways.
export function condition(scope) {
  const [number, modulus] = [expression(scope, INT), scope.chance.pick([2n, 2n, 3n])];
  return applying(`(${number.text} % ${modulus} == 0)`, [number], (n) => n % modulus === 0n);
}

function shortCircuit(scope) {
  const [left, right] = [condition(scope), condition(scope)];
  const [operator, decisive] = scope.chance.pick([
    ["&&", false],
    ["||", true],
  ]);
  const finish = ([value], environment) => (value === decisive ? give(value) : right.run(environment));
  return acting(`(${left.text} ${operator} ${right.text})`, [left], finish);
}

function joined(scope, type) {
  const [left, right] = [expression(scope, type), expression(scope, type)];
  return applying(`(${left.text} ++ ${right.text})`, [left, right], (a, b) => bounded(a.concat(b)));
}

function operator(scope, type) {
  if (type === INT) return arithmetic(scope.chance.pick("++-*"), expression(scope, INT), expression(scope, INT));
  if (type === BOOL) return scope.chance.pick([condition, shortCircuit])(scope);
  return (type === STRING || type.element) && joined(scope, type);
}

const conditional = (scope, type) => parenthesised(choice(condition(scope), block(scope, type), block(scope, type)));

/** `body(scope, tag)` makes the arm for each variant. */
export function matching(scope, type, subject, body) {
  const arms = type.variants.map(({ name, fields }, tag) => {
    const bound = fields.map((field) => ({ name: scope.chance.name("m"), type: field }));
    const code = body(declaring(scope, bound), tag, bound);
    return { bound, code, text: `${variantPattern(name, bound)} => ${code.text},` };
  });
  const choose = ([{ tag, fields }], environment) =>
    arms[tag].code.run(bindingAll(environment, arms[tag].bound, fields));
  return acting(`(match (${subject.text}) ${bracedText(arms.map(({ text }) => text))})`, [subject], choose);
}

function matched(scope, type) {
  const subject = showable(scope);
  return subject.variants && matching(scope, subject, borrowable(scope, subject), (inside) => expression(inside, type));
}

const nested = (scope, type) => parenthesised(block(scope, type));

export function expression(scope, type) {
  const makers =
    scope.depth <= 0
      ? [literal, variable, variable, variable, ...(scope.depth === 0 ? [call, call, operator] : [])]
      : [
          ...[literal, variable, told, operator, operator, call, call, call, call, libraryCall],
          ...[conditional, matched, nested, waitingResource, faulty, tried, handled, driven, keptFunction],
        ];
  return scope.chance.attempt(makers, deeper(scope), type);
}
