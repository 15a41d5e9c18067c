// The effects of one random program. Each has its `text`, as in a row, and `operations`, each of which is
// `{ name, parameters, result, isGeneric }`. An instance of a generic effect also has its `argument`.
import { INT } from "../random/types.mjs";

export const UNIT = { kind: "unit", text: "()" };
export const NEVER = { kind: "never", text: "Never" };

const TYPE_PARAMETER = { text: "T" };

function randomOperation(chance, types, first) {
  const name = chance.name("op");
  const type = () => (chance.oneIn(3) ? INT : chance.pick(types));
  if (!first && chance.oneIn(8)) return { name, parameters: [TYPE_PARAMETER], result: TYPE_PARAMETER, isGeneric: true };
  const parameters = [...(first ? [first] : []), ...chance.several(0, first ? 1 : 2, type)];
  return { name, parameters, result: chance.oneIn(12) ? NEVER : chance.pick([UNIT, first ?? type(), type(), type()]) };
}

function declaration(head, operations) {
  const signature = ({ name, parameters, result, isGeneric }) => {
    const listed = parameters.map(({ text }, i) => `p${i}: ${text}`).join(", ");
    return `fn ${name}${isGeneric ? "[T]" : ""}(${listed}) -> ${result.text};`;
  };
  return `effect ${head} { ${operations.map(signature).join(" ")} }`;
}

/** The operation with a type for its `T`, or for that of its effect. */
export function instantiate(operation, argument) {
  const replace = (type) => (type === TYPE_PARAMETER ? argument : type);
  return { ...operation, parameters: operation.parameters.map(replace), result: replace(operation.result) };
}

function plainEffect({ chance, types, declarations }) {
  const name = chance.name("Effect");
  const operations = chance.several(1, 2, () => randomOperation(chance, types));
  declarations.push(declaration(name, operations));
  return [{ name, text: name, operations }];
}

// Each operation takes a `T`, so that a call shows which instance it is for.
function genericEffect({ chance, types, declarations }) {
  const name = chance.name("Generic");
  const operations = chance.several(1, 2, () => randomOperation(chance, types, TYPE_PARAMETER));
  declarations.push(declaration(`${name}[T]`, operations));
  const chosen = new Set(chance.several(2, 2, () => chance.pick(types.filter(({ show }) => show))));
  return [...chosen].map((argument) => ({
    name,
    text: `${name}[${argument.text}]`,
    argument,
    operations: operations.map((operation) => instantiate(operation, argument)),
  }));
}

export function randomEffects(program) {
  const { chance } = program;
  return chance.several(1, 3, () => (chance.oneIn(4) ? genericEffect : plainEffect)(program)).flat();
}
