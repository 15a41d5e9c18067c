// Handlers whose `resume` is kept in a lambda, to be called after the `handle` has returned.
import { INT } from "../random/types.mjs";
import { insist } from "../random/values.mjs";
import { callOf, closureCallee } from "./calls.mjs";
import { abandon } from "./continuations.mjs";
import { NEVER } from "./effects.mjs";
import { expression, lambda, literal, matching, named, shallow } from "./expressions.mjs";
import { handled, STYLES, someEffects } from "./handlers.mjs";
import { chain, give, store, withCell } from "./machine.mjs";
import { acting, applying, asStatement, braced, capturing, parenthesised } from "./nodes.mjs";
import { functionType, insideLambda, someOf } from "./scope.mjs";
import { block, declared, loop } from "./statements.mjs";

const resumingStyle = ({ chance }) => chance.pick(STYLES.flat().filter(({ aborts }) => !aborts));

// Every part follows a lambda's rules, and may mention no reference from outside.
function keptHandler(scope, answer, { row, keep, type }) {
  const effects = someEffects(scope);
  const operations = effects.flatMap((effect) => effect.operations).filter(({ result }) => result !== NEVER);
  if (operations.length === 0) return null;
  const certain = scope.chance.pick(operations);
  const style = (operation) => (operation === certain || scope.chance.oneIn(2) ? { make: keep, keeps: true } : null);
  const inside = insideLambda({ ...scope, variables: scope.variables.filter(({ lent }) => !lent) }, row);
  const code = handled(inside, answer, { effects, style, type });
  return { text: code.text, run: (environment) => capturing(environment, code.run) };
}

/** A handler whose answer is a function, as when a state is passed from each arm to the next. */
export function keptFunction(scope, answer) {
  const { kind, parameter, result, effects: row } = answer;
  if (!scope.features.kept || kind !== "function" || !row.every((effect) => scope.effects.includes(effect)))
    return null;
  const resumeAndApply = (use) => (inside) => {
    const [resumed, state] = [use(inside), expression(shallow(inside), parameter)];
    return acting(`${resumed.text}(${state.text})`, [resumed, state], ([f, value]) => f.call(value));
  };
  const keep = (inArm, _, use) =>
    lambda(inArm, [{ type: parameter }], result, row, (inside) =>
      block(inside, result, { last: (end) => resumingStyle(end).make(end, result, resumeAndApply(use)) }),
    );
  return keptHandler(scope, answer, { row, keep });
}

// enum Step { Done(value), Paused(Int, (Int) -> Step) }
function stepType(scope, type, row) {
  const [text, done, paused] = ["Step", "Done", "Paused"].map((prefix) => scope.chance.name(prefix));
  const finished = (value) => applying(`${done}(${value.text})`, [value], (result) => ({ tag: 0, fields: [result] }));
  const step = { kind: "given", text, finished, literal: (inside) => finished(expression(inside, type)) };
  const next = functionType(INT, step, row);
  step.variants = [
    { name: done, fields: [type] },
    { name: paused, fields: [INT, next] },
  ];
  scope.declarations.push(`enum ${text} { ${done}(${type.text}), ${paused}(Int, ${next.text}) }`);
  return step;
}

const pausing = (row) => (scope, step, use) => {
  const next = lambda(scope, [{ type: INT }], step, row, (inside) => block(inside, step, { last: use }));
  const parts = [expression(scope, INT), next];
  const text = `${step.variants[1].name}(${parts[0].text}, ${next.text})`;
  return applying(text, parts, (...fields) => ({ tag: 1, fields }));
};

function advancing(scope, step, name) {
  const arm = (inside, tag, bound) => {
    if (tag === 0) return step.finished(named(bound[0].name));
    const use = (at) => callOf(at, closureCallee(bound[1]));
    const variables = inside.variables.filter((variable) => variable !== bound[1]);
    return resumingStyle(inside).make({ ...inside, variables }, step, use);
  };
  const next = matching(scope, step, named(name), arm);
  return asStatement(
    acting(`${name} = ${next.text}`, [next], ([value], { variables }) => store(variables[name], value)),
  );
}

// Nothing prints between the last use of the step and the end of its block, so it is clear when it is abandoned,
// unless the block was suspended after its `resume` was made. The outer `resume` then has a copy of that, and the
// language does not say how soon an arm lets go of a `resume` that it has called.
function finishing(scope, step, name, type) {
  const arm = (_, tag, bound) =>
    tag === 0 ? named(bound[0].name) : literal({ ...scope, depth: -3, variables: [] }, type);
  const result = matching(scope, step, named(name), arm);
  const release =
    ([{ tag, fields }, value], { consumer }) =>
    (machine) => {
      if (tag === 0) return give(value);
      const { resumption } = fields[1].resume;
      const { copiedAt = 0 } = machine.stack.findLast(({ id }) => id === consumer.id);
      insist(!resumption.hasCleanup || (!resumption.isSettled && copiedAt <= resumption.moment));
      return chain(abandon(resumption), () => give(value));
    };
  return acting(result.text, [named(name), result], release);
}

/** A computation that pauses, and a loop that takes it a few steps further, as a generator's consumer does. */
export function driven(scope, type) {
  if (!scope.features.kept || !type.show) return null;
  const row = someOf(scope.chance, scope.effects);
  const step = stepType(scope, type, row);
  const start = keptHandler(scope, step, { row, keep: pausing(row), type });
  if (!start) return null;
  const name = scope.chance.name("step");
  const advance = (inside) => braced([advancing(inside, step, name)]);
  const rounds = scope.chance.oneIn(6) ? [] : [loop({ ...scope, depth: Math.min(scope.depth - 1, 0) }, advance)];
  const code = braced([declared(scope, step, start, true, name), ...rounds], finishing(scope, step, name, type));
  const run = (environment) => withCell({}, (consumer) => code.run({ ...environment, consumer }));
  return parenthesised({ text: code.text, run });
}
