// Random statements and blocks. A statement that declares variables lists them in `declares`.
import { call, expression, questionMark } from "./expressions.mjs";
import { binding, variantPattern } from "./patterns.mjs";
import { declaring, deeper, findPlace, freezing, read, showable, write } from "./scope.mjs";
import { BOOL, INT, STRING, showBare } from "./types.mjs";
import { bounded, bracedText, catching, Jump, runAll } from "./values.mjs";

export function declaration(scope, type = scope.chance.pick(scope.types), make = expression) {
  const name = scope.chance.name("v");
  const value = make(scope, type);
  const run = (frame) => {
    frame.variables[name] = value.run(frame);
  };
  return { text: `let mut ${name}: ${type.text} = ${value.text};`, run, declares: [{ name, type, mutable: true }] };
}

function assignment(scope) {
  const place = findPlace(scope, ({ mutable }) => mutable);
  if (!place) return null;
  const value = expression(scope, place.type);
  const run = (frame) => {
    const path = place.locate(frame);
    write(place, frame, path, value.run(frame));
  };
  return { text: `${place.text} = ${value.text};`, run };
}

// The operand changes no variable, so it does not matter whether the place is found before it or after.
function update(scope) {
  const { test, operandType, spell, combine } = scope.chance.pick(UPDATES);
  const place = findPlace(scope, ({ mutable, type }) => mutable && test(type));
  if (!place) return null;
  const operand = expression(freezing(scope), operandType(place.type));
  const run = (frame) => {
    const updated = combine(read(place, frame), operand.run(frame));
    write(place, frame, place.locate(frame), bounded(updated));
  };
  return { text: spell(place, operand.text), run };
}

const isArray = (type) => type.element;
const same = (type) => type;

const UPDATES = [
  {
    test: (type) => type === INT,
    operandType: same,
    spell: (place, amount) => `${place.text} += ${amount};`,
    combine: (a, b) => a + b,
  },
  {
    test: (type) => isArray(type) || type === STRING,
    operandType: same,
    spell: (place, more) => `${place.text} = ${place.whole} ++ ${more};`,
    combine: (a, b) => a.concat(b),
  },
  {
    test: isArray,
    operandType: (type) => type.element,
    spell: (place, item) => `${place.text}.push(${item});`,
    combine: (items, item) => [...items, item],
  },
  {
    test: isArray,
    operandType: () => BOOL,
    spell: (place, wanted) => `if (${wanted} && len(${place.whole}) > 1) { pop(${place.text}); }`,
    combine: (items, wanted) => (wanted && items.length > 1 ? items.slice(0, -1) : items),
  },
];

export function printing(type, value) {
  const run = (frame) => {
    const line = showBare(type, value.run(frame));
    frame.output.lines.push(line);
  };
  return { text: `println(${value.text});`, run };
}

function print(scope) {
  const type = showable(scope);
  return printing(type, expression(scope, type));
}

function discardedCall(scope) {
  const called = call(scope, null);
  return called && { text: `let _ = ${called.text};`, run: called.run };
}

function loop(scope) {
  const name = scope.chance.name("i");
  const over = scope.chance.pick([null, ...scope.types.filter(isArray)]);
  const items = over ? expression(scope, over) : { run: () => [0n, 1n, 2n] };
  const body = block({ ...declaring(scope, [{ name, type: over?.element ?? INT }]), inLoop: true }, null);
  const turns = (frame, values) => {
    for (const value of values) {
      frame.variables[name] = value;
      catching("continue", body, frame);
    }
  };
  const run = (frame) => {
    const values = items.run(frame);
    catching("break", { run: () => turns(frame, values) }, frame);
  };
  return { text: `for ${name} in ${over ? `(${items.text})` : "0..3"} ${body.text}`, run };
}

function guarding(condition, body) {
  return { text: `if (${condition.text}) ${body.text}`, run: (frame) => condition.run(frame) && body.run(frame) };
}

export const branch = (scope, condition = expression(scope, BOOL)) => guarding(condition, block(scope, null));

function leaving(scope) {
  const kind = scope.chance.pick(["return", "break", "continue"]);
  if (!(kind === "return" ? scope.returns : scope.inLoop)) return null;
  const value = kind === "return" ? expression(scope, scope.returns) : null;
  const run = (frame) => {
    throw new Jump(kind, value?.run(frame));
  };
  return { text: `{ ${kind}${value ? ` ${value.text}` : ""}; }`, run };
}

export function earlyExit(scope) {
  const exit = leaving(scope);
  return exit && guarding(expression(scope, BOOL), exit);
}

/** A variable for what `?` gives, in a function that can use it. */
export function unwrapping(scope) {
  return scope.returns?.payload && declaration(scope, scope.returns.payload, questionMark);
}

export function letElse(scope) {
  const { chance } = scope;
  const type = scope.types.find(({ variants }) => variants);
  const exit = type && leaving(scope);
  if (!exit) return null;
  const [value, pattern] = [expression(scope, type), variantPattern(chance, type, (part) => binding(chance, part))];
  const run = (frame) => pattern.test(value.run(frame), frame) || exit.run(frame);
  return { text: `let ${pattern.text} = ${value.text} else ${exit.text};`, run, declares: pattern.variables };
}

const SIMPLE = [assignment, assignment, assignment, update, update, update, update, print, earlyExit, earlyExit];
export const STATEMENTS = {
  leaves: SIMPLE,
  all: [...SIMPLE, declaration, declaration, discardedCall, discardedCall, loop, loop, branch, letElse],
};

export function statement(scope) {
  const { leaves, all } = scope.grammar.statements;
  return scope.chance.attempt(scope.depth < 0 ? leaves : all, scope);
}

/** Statements, each made by a maker in the scope that the earlier ones leave. */
export function statements(scope, makers) {
  const made = [];
  for (const make of makers) {
    made.push(make(scope));
    scope = declaring(scope, made.at(-1).declares ?? []);
  }
  return { made, scope };
}

export function braced(parts) {
  return { text: bracedText(parts.map(({ text }) => text)), run: (frame) => runAll(parts, frame).at(-1) };
}

/** A block that ends in a value of the type, or in none if that is null. */
export function block(outer, type) {
  const count = (outer.depth < 0 ? 0 : outer.chance.below(3)) + (type ? 0 : 1);
  const { made, scope } = statements(deeper(outer), Array(count).fill(statement));
  return braced(type ? [...made, expression(scope, type)] : made);
}
