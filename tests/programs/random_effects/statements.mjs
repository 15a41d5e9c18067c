// Random statements and blocks.
import { declaring, deeper, findPlace } from "../random/scope.mjs";
import { INT, STRING, showBare } from "../random/types.mjs";
import { bounded } from "../random/values.mjs";
import { callStatement, lending } from "./calls.mjs";
import { UNIT } from "./effects.mjs";
import { borrowable, condition, expression, named, shallow } from "./expressions.mjs";
import { calculate, faultyStatement, tried } from "./faults.mjs";
import { handled } from "./handlers.mjs";
import { driven } from "./kept.mjs";
import { chain, give, labelled, load, partOf, print, store, unwind, withCell } from "./machine.mjs";
import { acting, applying, asStatement, binding, braced, choice, inspecting, targeting } from "./nodes.mjs";
import { lendablePlace, mayHoldResource, someOf, variableOf, withVariable } from "./scope.mjs";

export const RESOURCE_LIBRARY = `struct Resource { name: String }
impl Drop for Resource { fn drop(mut self) { println("drop \${self.name}"); } }
fn hold(label: String, n: Int) -> Resource = Resource #{ name: label ++ show(n) };
fn release[T](_resource: Resource, value: T) -> T = value;`;

/** Prints a label and the variables. */
export function printing(scope, variables = someOf(scope.chance, scope.variables).slice(-2)) {
  const label = scope.chance.name("p");
  const shown = variables.filter(({ type }) => type.show);
  const text = `println("${[label, ...shown.map(({ name }) => `\${${name}}`)].join(" ")}")`;
  const line = (values) => [label, ...values.map((value, i) => showBare(shown[i].type, value))].join(" ");
  return asStatement(
    acting(
      text,
      shown.map(({ name }) => named(name)),
      (values) => print(line(values)),
    ),
  );
}

export function declared(
  scope,
  type,
  code,
  mutable = type.show && scope.chance.oneIn(2),
  name = scope.chance.name("v"),
) {
  const run = (environment, rest) =>
    chain(code.run(environment), (value) => {
      const goOn = (bound) => rest(binding(environment, name, bound));
      return mutable ? withCell({ value }, goOn) : goOn({ value });
    });
  const text = `let ${mutable ? "mut " : ""}${name}: ${type.text} = ${code.text};`;
  return { text, run, alter: (outer) => withVariable(outer, { name, type, mutable }) };
}

const declaredBy = (maker) => (scope) => {
  const type = scope.chance.oneIn(3) ? INT : scope.chance.pick(scope.types);
  const code = maker(scope, type);
  return code && declared(scope, type, code);
};

export function declaration(scope) {
  return declaredBy(expression)(scope);
}

/** Goes on with the cell of a mutable place, once its indices are evaluated. */
export const locating = (place, environment, next) =>
  inspecting(environment, (frame) => next(partOf(environment.variables[place.root], place.locate(frame))));

// The old value is read after the right side, which may have changed it.
function updates(place, value) {
  const { text, whole, type } = place;
  const all = [{ text: `${whole} = ${value}`, combine: (_, right) => give(right) }];
  if (type === INT) all.push({ text: `${whole} += ${value}`, combine: (old, right) => calculate("+", old, right) });
  // A receiver's indices are evaluated after the argument.
  if (type.element && !text.includes("wrap"))
    all.push({
      text: `${text}.push(${value})`,
      type: type.element,
      combine: (old, item) => give(bounded([...old, item])),
    });
  return all;
}

function assignment(scope) {
  const place = findPlace(scope, ({ mutable }) => mutable);
  if (!place) return null;
  const { text, type = place.type, combine } = scope.chance.pick(updates(place, "$value"));
  const value = expression(scope, type);
  const write = (cell, right) => (machine) =>
    chain(combine(load(machine, cell), right), (result) => store(cell, result));
  const run = (environment) =>
    locating(place, environment, (cell) => chain(value.run(environment), (right) => write(cell, right)));
  return asStatement({ text: text.replace("$value", () => value.text), run });
}

function append(scope) {
  const whole = scope.variables.filter(
    ({ type, mutable, lent }) => mutable && !lent && (type === STRING || type.element),
  );
  if (whole.length === 0) return null;
  const { name, type } = scope.chance.pick(whole);
  const more = expression(scope, type);
  const write = ([old, added], { variables }) => store(variables[name], bounded(old.concat(added)));
  return asStatement(acting(`${name} = ${name} ++ ${more.text}`, [named(name), more], write));
}

// Until the end of the block, the variable is reached only through the reference. An arm may not hold such a borrow
// of a variable from outside it while it resumes.
function borrow(scope) {
  const place = lendablePlace(scope, (found) => !variableOf(scope, found).isOutsideArm);
  if (!place) return null;
  const name = scope.chance.name("r");
  const run = (environment, rest) =>
    locating(place, environment, (cell) => lending(cell, rest(binding(environment, name, cell))));
  const alter = (outer) => {
    const variables = outer.variables.filter((variable) => variable.name !== place.root);
    return declaring({ ...outer, variables }, [
      { name, type: place.type, mutable: true, lent: true, isLendable: true },
    ]);
  };
  return { text: `let ${name} = &mut ${place.whole};`, run, alter };
}

const dropping = (name) => (name === null ? give() : print(`drop ${name}`));
const holding = (name, body) =>
  withCell({ isResource: true, value: name, cleanup: ({ value }) => dropping(value) }, body);

function newResource(scope) {
  if (!mayHoldResource(scope)) return null;
  const [label, number] = [`${scope.chance.name("h")}_`, expression(shallow(scope), INT)];
  return applying(`hold("${label}", ${number.text})`, [number], (n) => label + n);
}

/** A resource that waits, as an argument, for the next argument. */
export function waitingResource(scope, type) {
  const made = newResource(scope);
  if (!made || !type.show) return null;
  const value = expression(scope, type);
  const run = (environment) => chain(made.run(environment), (name) => holding(name, () => value.run(environment)));
  return { text: `release(${made.text}, ${value.text})`, run };
}

/** It may be given away, on one path, after the next statement. */
export function resource(scope) {
  const made = newResource(scope);
  if (!made) return null;
  const name = scope.chance.name("held");
  const between = scope.chance.oneIn(3) ? statement(scope) : null;
  const isReleased = between && condition(shallow(between.alter?.(scope) ?? scope));
  const release = (cell, value, environment) =>
    chain(isReleased.run(environment), (holds) => (holds ? chain(store(cell, null), () => dropping(value)) : give()));
  const run = (environment, rest) =>
    chain(made.run(environment), (value) =>
      holding(value, (cell) =>
        between
          ? between.run(environment, (after) => chain(release(cell, value, after), () => rest(after)))
          : rest(environment),
      ),
    );
  const later = between ? `\n${between.text}\nif ${isReleased.text} { release(${name}, 0); }` : "";
  return { text: `let ${name} = ${made.text};${later}`, run, alter: between?.alter };
}

function jump(scope) {
  const kinds = [...(scope.returns ? ["return"] : []), ...(scope.inLoop ? ["break", "continue"] : [])];
  if (!scope.features.jumps || kinds.length === 0) return null;
  const kind = scope.chance.pick(kinds);
  const values = kind === "return" ? [expression(scope, scope.returns)] : [];
  const text = [kind, ...values.map((value) => value.text)].join(" ");
  const leaving = acting(text, values, ([value], environment) => unwind({ target: environment[kind], value }));
  return asStatement(choice(condition(scope), braced([asStatement(leaving)])));
}

function counting(scope, name) {
  const count = 1 + scope.chance.below(3);
  const items = applying("", [], () => Array.from({ length: count }, (_, i) => BigInt(i)));
  if (scope.chance.oneIn(2)) return { type: INT, items, spell: (body) => `for ${name} in 0..${count} ${body}` };
  const counter = scope.chance.name("counter");
  const step = `let ${name} = ${counter}; ${counter} += 1;`;
  const spell = (body) => `let mut ${counter} = 0;\nwhile ${counter} < ${count} { ${step} ${body} }`;
  return { type: INT, items, spell };
}

function walking(scope, name) {
  const array = scope.chance.pick(scope.types);
  if (!array.element) return null;
  const items = (scope.chance.oneIn(2) ? expression : borrowable)({ ...scope, inLoop: false }, array);
  return { type: array.element, items, spell: (body) => `for ${name} in (${items.text}) ${body}` };
}

export function loop(scope, body = statementBlock) {
  const name = scope.chance.name("i");
  const { type, items, spell } = scope.chance.attempt([counting, walking, walking], scope, name);
  const code = body({ ...declaring(scope, [{ name, type }]), inLoop: true });
  const rounds = ([value, ...rest], environment) =>
    value === undefined
      ? give()
      : chain(targeting("continue", code, binding(environment, name, { value })), () => rounds(rest, environment));
  const start = ([values], environment) => labelled((target) => rounds(values, { ...environment, break: target }));
  return asStatement(acting("", [items], start), spell(code.text));
}

const branch = (scope) => asStatement(choice(condition(scope), statementBlock(scope)));

function unitStatement(scope) {
  const code = scope.chance.pick([tried, handled])(scope, UNIT);
  return code && asStatement(code);
}

function statement(scope) {
  const simple = [printing, printing, declaration, assignment, assignment, append, jump, resource, borrow];
  const calls = scope.depth >= 0 ? [callStatement, callStatement, callStatement, faultyStatement] : [];
  const nested =
    scope.depth > 0 ? [loop, loop, branch, unitStatement, ...[tried, handled, driven].map(declaredBy)] : [];
  return scope.chance.attempt([...simple, ...calls, ...nested], deeper(scope));
}

/**
 * A block whose statements are made by `first`, and then by `among` mixed with random ones. `last` makes its value.
 */
export function block(outer, type, { first = [], among = [], last = expression } = {}) {
  const { chance } = outer;
  const makers = chance.several(0, outer.depth < 0 ? 1 : 2, () => statement);
  for (const maker of among) makers.splice(chance.below(makers.length + 1), 0, maker);
  const made = [];
  let scope = outer;
  for (const maker of outer.depth < -2 ? [...first, ...among] : [...first, ...makers]) {
    made.push(maker(scope));
    scope = made.at(-1).alter?.(scope) ?? scope;
  }
  return braced(made, last(scope, type));
}

export function statementBlock(scope, { first, among = [statement] } = {}) {
  return block(scope, UNIT, { first, among, last: () => null });
}
