// `handle`, and the ways in which an arm may use `resume`.
import { declaring, deeper } from "../random/scope.mjs";
import { bracedText } from "../random/values.mjs";
import { callOf, operationsOf, performing, statementCalling } from "./calls.mjs";
import { handling } from "./continuations.mjs";
import { instantiate, NEVER } from "./effects.mjs";
import { condition, expression, named, shallow, told } from "./expressions.mjs";
import { tried } from "./faults.mjs";
import { give } from "./machine.mjs";
import { asStatement, bindingAll, braced, choice, parenthesised, targeting } from "./nodes.mjs";
import { divideVariables } from "./scope.mjs";
import { block, declared, loop, printing, statementBlock } from "./statements.mjs";

// Each style makes an expression of the type, in which `use(scope)` makes a call of `resume` with that type.

const last = (scope, _, use) => use(scope);

const blockWith = (style, use) => (scope, type) => block(scope, type, { last: (inside) => style(inside, type, use) });

function branches(scope, type, use, otherwise = blockWith(last, use)) {
  const ways = [blockWith(last, use)(deeper(scope), type), otherwise(deeper(scope), type)];
  return parenthesised(choice(condition(scope), ...(scope.chance.oneIn(2) ? ways : ways.reverse())));
}

const conditional = (scope, type, use) => branches(scope, type, use, block);

const noting = (type, use) => (scope) => {
  const code = use(scope);
  return declared(scope, type, told(scope, type, code) ?? code);
};

const middle = (scope, type, use) =>
  parenthesised(block(scope, type, { first: [noting(type, use)], among: [printing] }));

function perhapsMiddle(scope, type, use) {
  const perhaps = (inside) =>
    asStatement(choice(condition(inside), statementBlock(deeper(inside), { among: [noting(type, use)] })));
  return parenthesised(block(scope, type, { first: [perhaps], among: [printing] }));
}

const inTry = (scope, type, use) => tried(scope, type, blockWith(last, use)) || middle(scope, type, use);

function inHandler(scope, type, use) {
  const features = { ...scope.features, styles: scope.features.styles.filter(({ repeats }) => !repeats) };
  const code = features.styles.length > 0 && handled({ ...scope, features }, type, { body: blockWith(last, use) });
  return code || middle(scope, type, use);
}

const twice = (scope, type, use) => parenthesised(block(scope, type, { among: [noting(type, use)], last: use }));

const often = (scope, type, use) =>
  parenthesised(block(scope, type, { among: [noting(type, use), noting(type, use)] }));

function inLoop(scope, type, use) {
  const rounds = (outer) => loop(outer, (inside) => statementBlock(inside, { among: [noting(type, use)] }));
  return parenthesised(block(scope, type, { among: [rounds] }));
}

const ABORT = { make: (scope, type) => expression(scope, type), aborts: true };

/** The families of styles. A program may have only some of them. */
export const STYLES = [
  [{ make: last }, { make: last }, { make: branches }],
  [ABORT],
  [{ make: conditional }],
  [{ make: middle }, { make: perhapsMiddle }, { make: inTry }, { make: inHandler }],
  [twice, often, inLoop].map((make) => ({ make, repeats: true })),
];

// In the arm for a generic operation, the argument is the only value of its type.
const opaque = (name) => ({ kind: "given", literal: () => named(name) });

// The arm's parameters have no types written, so a statement shows which instance of a generic effect is handled.
const pinning =
  ({ name }, type) =>
  (scope) =>
    declared(scope, type, named(name));

// In a handler whose `resume` is kept, `return` leaves only the arm.
function armBlock(scope, answer, isKept, makers) {
  if (!isKept) return block(scope, answer, makers);
  const code = block({ ...scope, returns: answer }, answer, makers);
  return { text: code.text, run: (environment) => targeting("return", code, environment) };
}

function arm(scope, answer, { effect, operation, style }, isKept) {
  const names = operation.parameters.map(() => scope.chance.name("o"));
  const { parameters, result } = instantiate(operation, opaque(names[0]));
  const bound = parameters.map((type, i) => ({ name: names[i], type }));
  const resume = {
    text: "resume",
    parameters: [{ type: result }],
    result: answer,
    effects: [],
    invoke: ([value], environment) => environment.resume.call(value),
  };
  const use = (inside) => callOf(operation.isGeneric ? shallow(inside) : inside, resume);
  const first = [
    ...(effect.argument ? [pinning(bound[0], effect.argument)] : []),
    ...(scope.chance.oneIn(5) ? [] : [(inside) => printing(inside, bound)]),
    ...(scope.effects.length > 0 && scope.chance.oneIn(3)
      ? [(inside) => performing(shallow(inside), scope.effects)]
      : []),
  ];
  const inside = { ...declaring(scope, bound), resume: style.repeats && !operation.isGeneric ? resume : null };
  const code = armBlock(inside, answer, isKept, { first, last: (end) => style.make(end, answer, use) });
  const traits = { mentionsResume: !style.aborts, isKept: style.keeps };
  const closed = (environment) => ({
    effect,
    operation,
    ...traits,
    run: (values, resume) => code.run({ ...bindingAll(environment, bound, values), resume }),
  });
  return { text: `${operation.name}(${names.join(", ")}) => ${code.text},`, closed };
}

function returnArm(scope, type, answer) {
  const bound = [{ name: scope.chance.name("value"), type }];
  const code = block(declaring(scope, bound), answer, { first: [(inside) => printing(inside, bound)] });
  const run = (environment, value) => code.run(bindingAll(environment, bound, [value]));
  return { text: `return(${bound[0].name}) => ${code.text},`, run };
}

// Two instances of one generic effect would give a handler two arms of one name.
const areDistinct = (effects) => new Set(effects.map(({ name }) => name)).size === effects.length;

// A handler takes its type argument from a body that performs only one instance, so the body must name the right one.
const isRivalled = (scope, effect) => scope.effects.some((other) => other !== effect && other.name === effect.name);

const claiming = (scope, effect) => statementCalling(shallow(scope), scope.chance.pick(operationsOf(scope, effect)));

export function someEffects({ chance, allEffects }) {
  const effects = chance.several(1, chance.oneIn(3) ? 2 : 1, () => chance.pick(allEffects));
  return areDistinct(effects) ? effects : effects.slice(1);
}

/**
 * A handler that gives the answer type. `body(scope, type)` makes the computation, which then has that type too, and
 * `style(operation)` chooses how an arm resumes.
 */
export function handled(scope, answer, { effects = someEffects(scope), body, style, type } = {}) {
  const { chance } = scope;
  if (!areDistinct(effects)) return null;
  const plans = effects.flatMap((effect) =>
    effect.operations.map((operation) => ({
      effect,
      operation,
      style: operation.result === NEVER ? ABORT : (style?.(operation) ?? chance.pick(scope.features.styles)),
    })),
  );
  type ??= body || chance.oneIn(2) ? answer : chance.pick(scope.types);
  const { forArms, forBody } = divideVariables(scope);
  const repeats = scope.repeats || plans.some((plan) => plan.style.repeats);
  const inside = { ...scope, variables: forBody, effects: [...new Set([...scope.effects, ...effects])], repeats };
  const among = chance.several(1, 2, () => (at) => performing(deeper(at), effects));
  const claims = effects.filter((effect) => isRivalled(scope, effect)).map((effect) => claiming(inside, effect));
  const computation = body ? body(inside, type) : block(inside, type, { among });
  const code = claims.length > 0 ? braced(claims, parenthesised(computation)) : computation;
  const outside = { ...scope, variables: forArms, depth: Math.min(scope.depth - 1, 1), resume: null };
  const isKept = plans.some((plan) => plan.style.keeps);
  const arms = plans.map((plan) => arm(outside, answer, plan, isKept));
  const returned = type !== answer || chance.oneIn(4) ? returnArm(outside, type, answer) : null;
  const run = (environment) => {
    const finish = (value) => returned?.run(environment, value) ?? give(value);
    return handling(
      arms.map(({ closed }) => closed(environment)),
      code.run(environment),
      finish,
    );
  };
  const texts = [...arms, ...(returned ? [returned] : [])].map(({ text }) => text);
  return { text: `(handle ${code.text} with ${bracedText(texts)})`, run };
}
