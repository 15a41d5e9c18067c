// Calls of operations, functions, lambdas and `resume`.
//
// A callee is `{ text, parameters, result, effects, invoke }`, where `invoke(values, environment)` gives an action. A
// parameter is `{ type, mode }`, and one with the mode `mut` comes last, so that its borrow spans only the call.
import { showable } from "../random/scope.mjs";
import { BOOL, INT } from "../random/types.mjs";
import { listed } from "../random/values.mjs";
import { perform } from "./continuations.mjs";
import { instantiate, NEVER, UNIT } from "./effects.mjs";
import { borrowable, condition, expression, integer, lambda, named, shallow, told } from "./expressions.mjs";
import { arithmetic, tried } from "./faults.mjs";
import { handled } from "./handlers.mjs";
import { all, chain, give, within } from "./machine.mjs";
import { acting, asStatement, braced, choice, parenthesised } from "./nodes.mjs";
import { lendablePlace, mayHoldResource } from "./scope.mjs";
import { block, declared, locating, resource } from "./statements.mjs";

export const lending = ({ id, path }, action) => within({ loan: id, lendsPart: path.length > 0 }, action);

export const operationsOf = (scope, effect, wanted) =>
  effect.operations.map((operation) => {
    const { name, parameters, result } = instantiate(operation, wanted?.show ? wanted : showable(scope));
    return {
      text: scope.chance.oneIn(4) ? `${effect.name}.${name}` : name,
      parameters: parameters.map((type) => ({ type })),
      result,
      effects: [effect],
      invoke: (values) => perform(effect, operation, values),
    };
  });

export const closureCallee = ({ name, type }) => ({
  text: name,
  parameters: [{ type: type.parameter }],
  result: type.result,
  effects: type.effects,
  invoke: ([value], { variables }) => variables[name].value.call(value),
});

function callees(scope, wanted) {
  const closures = scope.variables.filter(({ type }) => type.kind === "function").map(closureCallee);
  const operations = scope.effects.flatMap((effect) => operationsOf(scope, effect, wanted));
  return [...operations, ...scope.functions, ...closures, ...(scope.resume ? [scope.resume] : [])];
}

const lacking = (scope, { effects }) => effects.filter((effect) => !scope.effects.includes(effect));

function argument(scope, { type, mode }) {
  if (type.takesAnyRow) return lambda(scope, [{ type: type.parameter }], type.result, scope.effects);
  if (mode === "depth") return integer(scope.chance.below(3));
  if (mode !== "mut") return (mode === "ref" ? borrowable : expression)(scope, type);
  const place = lendablePlace(scope, (found) => found.type === type);
  return place && { text: `&mut ${place.whole}`, run: (environment) => locating(place, environment, give) };
}

/** A call, unless there is no place to lend to it. `given` stand for the first arguments. */
export function callOf(scope, callee, given = []) {
  const parts = callee.parameters.map((parameter, i) => given[i] ?? argument(scope, parameter));
  if (parts.includes(null)) return null;
  return acting(`${callee.text}(${listed(parts)})`, parts, (values, environment) => {
    const action = callee.invoke(values, environment);
    return callee.parameters.at(-1)?.mode === "mut" ? lending(values.at(-1), action) : action;
  });
}

// Where there is no place to lend, a new variable is lent and then printed.
function callLending(scope, callee, given) {
  const direct = callOf(scope, callee, given);
  if (direct || scope.repeats) return direct;
  const { type } = callee.parameters.at(-1);
  const lent = declared(scope, type, expression(shallow(scope), type), true);
  const [inside, name] = [lent.alter(scope), scope.chance.name("result")];
  const result = declared(inside, callee.result, callOf(inside, callee, given), false, name);
  const report = asStatement(told(inside, type, named(inside.variables.at(-1).name)));
  return parenthesised(braced([lent, result, report], named(name)));
}

// A recursive function counts its first parameter down.
function anyCall(scope, callee) {
  if (!callee.counter) return callLending(scope, callee);
  const lower = arithmetic("-", named(callee.counter), integer(1));
  const code = callLending(scope, callee, [lower]);
  const goesOn = acting(`${callee.counter} > 0`, [named(callee.counter)], ([n]) => give(n > 0n));
  const otherwise = braced([], expression(shallow(scope), callee.result));
  return code && parenthesised(choice(goesOn, braced([], code), otherwise));
}

export function call(scope, type) {
  const fitting = callees(scope, type).filter(
    (callee) => callee.result === type && lacking(scope, callee).length === 0,
  );
  return fitting.length > 0 && anyCall(scope, scope.chance.pick(fitting));
}

function using(scope, type, code) {
  if (type === NEVER) return asStatement(choice(condition(shallow(scope)), braced([asStatement(code)])));
  if (type === UNIT) return asStatement(code);
  return declared(scope, type, (!scope.chance.oneIn(3) && told(scope, type, code)) || code);
}

/** A statement that makes the call, under a new handler if it needs one. */
export function statementCalling(scope, callee) {
  const missing = lacking(scope, callee);
  if (missing.length === 0) {
    const code = anyCall(scope, callee);
    return code && using(scope, callee.result, code);
  }
  if (scope.depth < 0) return null;
  const last = (inside, type) => anyCall(inside, callee) || expression(inside, type);
  const body = (inside, type) => block(shallow(inside), type, { last });
  const code = handled(scope, callee.result, { effects: missing, body });
  return code && using(scope, callee.result, code);
}

export function callStatement(scope) {
  const choices = callees(scope);
  return choices.length > 0 && statementCalling(scope, scope.chance.pick(choices));
}

function plainly(scope, effects) {
  const choices = callees(scope).filter((callee) => callee.effects.some((effect) => effects.includes(effect)));
  return scope.chance.attempt([() => statementCalling(scope, scope.chance.pick(choices))]);
}

const blockPerforming = (effects, first) => (scope, type) =>
  block(shallow(scope), type, { first, among: [(inside) => performing({ ...inside, depth: -1 }, effects)] });

function underTry(scope, effects) {
  const code = tried(shallow(scope), UNIT, blockPerforming(effects));
  return code && asStatement(code);
}

function besideResource(scope, effects) {
  return mayHoldResource(scope) && asStatement(blockPerforming(effects, [resource])(scope, UNIT));
}

function underHandler(scope, effects) {
  return scope.depth >= 0 && asStatement(handled({ ...scope, depth: 0 }, UNIT, { body: blockPerforming(effects) }));
}

/** A statement that is likely to perform one of the effects, often with something to unwind or to copy around it. */
export function performing(scope, effects) {
  const surrounded = scope.depth < -1 ? [] : [underTry, underTry, besideResource, underHandler];
  return scope.chance.attempt([...Array(5).fill(plainly), ...surrounded], scope, effects);
}

const folding = (f, total, [item, ...rest]) =>
  item === undefined ? give(total) : chain(f.call(total, item), (next) => folding(f, next, rest));

const searching = (f, [item, ...rest]) =>
  item === undefined ? give(false) : chain(f.call(item), (holds) => (holds ? give(true) : searching(f, rest)));

const mapping = (f, items) => all(items.map((item) => f.call(item)));

function higherOrder(scope, array, type) {
  const { element } = array;
  const lent = { type: element, lent: true };
  const f = (parameters, result) => lambda(scope, parameters, result, scope.effects);
  if (type.element) return { name: "map", rest: [f([lent], type.element)], act: (items, g) => mapping(g, items) };
  if (type === BOOL) return { name: "any", rest: [f([lent], BOOL)], act: (items, g) => searching(g, items) };
  if (type === INT && scope.chance.oneIn(2)) {
    const count = (items, g) => chain(mapping(g, items), (kept) => give(BigInt(kept.filter(Boolean).length)));
    return { name: "filter", rest: [f([{ type: element }], BOOL)], act: count, suffix: ".len()" };
  }
  const rest = [expression(scope, type), f([{ type }, lent], type)];
  return { name: "fold", rest, act: (items, start, g) => folding(g, start, items) };
}

export function libraryCall(scope, type) {
  const arrays = scope.types.filter(({ element }) => element);
  if (arrays.length === 0 || !type.show) return null;
  const array = scope.chance.pick(arrays);
  const { name, rest, act, suffix = "" } = higherOrder(scope, array, type);
  const parts = [borrowable(scope, array), ...rest];
  return acting(`${name}(${listed(parts)})${suffix}`, parts, (values) => act(...values));
}
