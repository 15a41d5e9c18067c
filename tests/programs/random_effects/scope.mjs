// What generated code may use at one point. A scope is never changed, and has:
//   chance, features, types, allEffects, functions, declarations   those of the whole program
//   effects          the effects that are handled here
//   variables        each `{ name, type, mutable, lent, isLendable, isOutsideArm }`
//   returns, inLoop  what jumps there may be
//   resume           the callee that `resume` is, where it may be called any number of times
//   repeats          whether a handler around, in the same function, may resume twice
//   depth            how much deeper code may nest
import { declaring, findPlace, freezing } from "../random/scope.mjs";

export const someOf = (chance, items) => items.filter(() => chance.oneIn(2));
export const rowText = (effects) => ["IO", ...effects.map(({ text }) => text)].join(" + ");
export const variableOf = (scope, { root }) => scope.variables.find(({ name }) => name === root);

export function functionType(parameter, result, effects) {
  const text = `((${parameter.text}) -> ${result.text} / ${rowText(effects)})`;
  return { kind: "function", text, parameter, result, effects };
}

/** A second resumption may not copy an exclusive borrow of a variable that it copies too. */
export const withVariable = (scope, variable) => declaring(scope, [{ ...variable, isLendable: !scope.repeats }]);

/** Nor a resource, where the compiler can see it. In a callee it makes the second `resume` panic. */
export const mayHoldResource = ({ features, repeats }) => features.resources && !repeats;

export const lendablePlace = (scope, test) =>
  findPlace(scope, (place) => place.mutable && variableOf(scope, place).isLendable && test(place));

/** A parameter whose type has no row would add unknown effects to the lambda's. */
export function insideLambda(scope, effects) {
  const variables = freezing(scope).variables.filter(({ type }) => !type.takesAnyRow);
  return { ...scope, variables, effects, returns: null, inLoop: false, resume: null, repeats: false };
}

/** An arm may run during any call, so a variable is either hidden from the arms or never lent in the computation. */
export function divideVariables(scope) {
  const hidden = scope.variables.filter(({ mutable }) => mutable && scope.chance.oneIn(3));
  return {
    forArms: scope.variables
      .filter((variable) => !hidden.includes(variable))
      .map((variable) => ({ ...variable, isOutsideArm: true })),
    forBody: scope.variables.map((variable) =>
      hidden.includes(variable) ? variable : { ...variable, isLendable: false },
    ),
  };
}
