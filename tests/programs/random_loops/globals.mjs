// Globals and constants. Each is `{ name, type, mutable, value, text }`, and a run keeps their values in its output.
import { applying, constant, expression } from "../random/expressions.mjs";
import { showable } from "../random/scope.mjs";
import { BOOL, INT, typed } from "../random/types.mjs";
import { insist } from "../random/values.mjs";
import { isSequence } from "./collections.mjs";
import { arithmetic, choice, intLiteral, number, OPERATORS, rangeTest, variable } from "./numbers.mjs";
import { Fault, short } from "./values.mjs";

const leaf = (scope, type) => (type === BOOL ? rangeTest : scope.chance.pick([variable, variable, intLiteral]))(scope);
const operation = (scope, type) => type === INT && arithmetic(scope);
const TOTAL_GRAMMAR = { expressions: { leaves: [leaf], all: [leaf, operation, operation, operation, choice] } };

function initialValue(code) {
  try {
    return code.run({ variables: {}, output: { fuel: 1000 } });
  } catch (signal) {
    insist(!(signal instanceof Fault));
    throw signal;
  }
}

function totalCall(outer) {
  const { chance } = outer;
  const name = chance.name("t");
  const variables = ["left", "sum"].map((parameter) => ({ name: parameter, type: INT }));
  const next = expression({ ...outer, grammar: TOTAL_GRAMMAR, variables, depth: 3 }, INT);
  const [turns, start] = [number(chance.below(6)), intLiteral(outer)];
  const run = ({ output }) => {
    let sum = start.run();
    for (let left = turns.run(); left > 0n; left--) sum = next.run({ variables: { left, sum }, output });
    return sum;
  };
  const body = `if left == 0 { sum } else { ${name}(left - 1, ${next.text}) }`;
  const declaration = `total fn ${name}(left: Nat, sum: Int) -> Int = ${body};\n`;
  return { text: `${name}(${turns.text}, ${start.text})`, run, declaration };
}

export function randomGlobal(scope) {
  const { chance } = scope;
  const [name, mutable] = [chance.name("GLOBAL"), !chance.oneIn(3)];
  const type = chance.oneIn(2) ? INT : showable(scope);
  const isKnown = type === INT && !mutable;
  const code = isKnown ? totalCall(scope) : expression({ ...scope, variables: [], depth: 0 }, type);
  const text = `${code.declaration ?? ""}const ${mutable ? "mut " : ""}${name}: ${type.text} = ${code.text};`;
  return { name, type, mutable, isKnown, value: initialValue(code), text };
}

function someGlobal({ chance, globals }, test) {
  const fitting = globals.filter(test);
  return fitting.length > 0 && chance.pick(fitting);
}

// A global cannot be borrowed, so it is read in a block of its own.
export const globalValue = ({ name }) => ({ text: `({ ${name} })`, run: ({ output }) => output.globals[name] });

/** A refinement that names a constant is accepted only if the compiler computes the value that the evaluator does. */
export function globalRead(scope, type) {
  const found = someGlobal(scope, (one) => one.type === type);
  if (!scope.hasProofs || !found?.isKnown) return found && globalValue(found);
  const exactly = { text: `Int where (self == ${found.name})` };
  return constant(typed(exactly, number(found.value).text), found.value);
}

function storing(text, { name }, value, combine) {
  const run = (frame) => {
    const right = value.run(frame);
    frame.output.globals[name] = combine(frame.output.globals[name], right);
  };
  return { text, run };
}

export function globalWrite(scope) {
  const found = someGlobal(scope, ({ mutable }) => mutable);
  if (!found) return null;
  const { name, type } = found;
  const given = expression(scope, type);
  const updates = !scope.chance.oneIn(3);
  if (updates && type === INT) return storing(`${name} += ${given.text};`, found, given, OPERATORS["+"]);
  const value =
    updates && isSequence(type)
      ? applying(`${name} ++ ${given.text}`, [globalValue(found), given], (a, b) => short(a.concat(b)))
      : given;
  return storing(`${name} = ${value.text};`, found, value, (_, next) => next);
}
