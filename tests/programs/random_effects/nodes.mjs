// The pieces that programs are built from.
//
// An expression is `{ text, run }`, where `run(environment)` gives an action. A statement is `{ text, run, alter }`:
// `run(environment, rest)` goes on with `rest(environment)`, and `alter`, if there is one, gives the scope after it.
// An environment has `variables`, each a `{ value }` or a cell, the targets of jumps, and the innermost arm's `resume`.
import { variantText } from "../random/types.mjs";
import { bracedText } from "../random/values.mjs";
import { all, chain, give, labelled, load } from "./machine.mjs";

export const constant = (text, value) => ({ text, run: () => give(value) });

/** Evaluates the parts in order. `act` takes their values and the environment, and gives an action. */
export const acting = (text, parts, act) => ({
  text,
  run: (environment) => chain(all(parts.map((part) => part.run(environment))), (values) => act(values, environment)),
});

export const applying = (text, parts, operate) => acting(text, parts, (values) => give(operate(...values)));

export const binding = (environment, name, bound) => ({
  ...environment,
  variables: { ...environment.variables, [name]: bound },
});

export const bindingAll = (environment, variables, values) =>
  variables.reduce((outer, { name }, i) => binding(outer, name, { value: values[i] }), environment);

/** Goes on with `{ variables }`, the present value of each variable. */
export const inspecting = (environment, next) => (machine) => {
  const read = ([name, bound]) => [name, bound.id ? load(machine, bound) : bound.value];
  return next({ variables: Object.fromEntries(Object.entries(environment.variables).map(read)) });
};

/** Goes on with an environment of copies, such as a lambda takes. */
export const capturing = (environment, next) =>
  inspecting(environment, ({ variables }) => {
    const copies = Object.entries(variables).map(([name, value]) => [name, { value }]);
    return next({ variables: Object.fromEntries(copies), resume: environment.resume });
  });

export const targeting = (jump, code, environment) =>
  labelled((target) => code.run({ ...environment, [jump]: target }));

export const asStatement = (code, text = `${code.text};`) => ({
  text,
  run: (environment, rest) => chain(code.run(environment), () => rest(environment)),
});

export function variantPattern(name, variables) {
  const parts = variables.map((variable) => ({ text: variable.name }));
  return variantText(name, parts);
}

export const parenthesised = (code) => ({ ...code, text: `(${code.text})` });

export function braced(statements, last) {
  const from = (index) => (environment) =>
    index < statements.length
      ? statements[index].run(environment, from(index + 1))
      : (last?.run(environment) ?? give());
  return { text: bracedText([...statements, last].flatMap((code) => code?.text ?? [])), run: from(0) };
}

export function choice(condition, yes, no) {
  const text = `if ${condition.text} ${yes.text}${no ? ` else ${no.text}` : ""}`;
  return acting(text, [condition], ([holds], environment) => (holds ? yes : no)?.run(environment) ?? give());
}
