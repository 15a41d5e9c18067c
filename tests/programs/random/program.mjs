// A whole random program, and what it must print.
import { Chance } from "./chance.mjs";
import { EXPRESSIONS, expression } from "./expressions.mjs";
import { parameterText, WRAP } from "./scope.mjs";
import { braced, declaration, printing, STATEMENTS, statement, statements } from "./statements.mjs";
import { randomTypes } from "./types.mjs";
import { catching, firstSuitable, insist, printed } from "./values.mjs";

const FUEL = 20_000;
const LONGEST_SOURCE = 40_000;
const GRAMMAR = { expressions: EXPRESSIONS, statements: STATEMENTS };

// A function calls only earlier ones, so every program ends.
function randomFunction(outer) {
  const { chance, types } = outer;
  const name = chance.name("f");
  // Only a function that returns an Option can use `?`, so those get more than their share.
  const result = (chance.oneIn(2) && types.find(({ payload }) => payload)) || chance.pick(types);
  const parameter = () => ({ name: chance.name("a"), type: chance.pick(types) });
  const copies = chance.several(0, 2, parameter);
  const lent = chance.oneIn(3) ? null : { ...parameter(), lent: true, mutable: !chance.oneIn(4) };
  const variables = lent ? [...copies, lent] : copies;
  const { made, scope } = statements({ ...outer, variables, returns: result }, [declaration, statement, statement]);
  const body = braced([...made, expression(scope, result)]);
  const run = (values, output) => {
    const frame = { variables: Object.fromEntries(variables.map((variable, i) => [variable.name, values[i]])), output };
    return { result: catching("return", body, frame), variables: frame.variables };
  };
  const text = `fn ${name}(${variables.map(parameterText).join(", ")}) -> ${result.text} ${body.text}`;
  return { name, result, copied: copies.map(({ type }) => type), lent, text, run };
}

// Only some variables are printed at the end: the others have a last use earlier, where they may be moved.
function randomMain(outer) {
  const declarations = outer.types.map((type) => (scope) => declaration({ ...scope, depth: 1 }, type));
  const { made, scope } = statements(outer, [...declarations, ...Array(10).fill(statement)]);
  const reports = scope.variables
    .filter(({ type }) => type.show && !outer.chance.oneIn(3))
    .map(({ name, type }) => printing(type, { text: name, run: (frame) => frame.variables[name] }));
  return braced([...made, ...reports]);
}

function candidate(chance) {
  const types = randomTypes(chance);
  const functions = [];
  const scope = { chance, grammar: GRAMMAR, types, functions, variables: [], returns: null, inLoop: false, depth: 2 };
  while (functions.length < 4) functions.push(randomFunction(scope));
  const main = randomMain(scope);
  const items = [...types.flatMap((type) => type.declaration ?? []), WRAP, ...functions.map(({ text }) => text)];
  const source = `${items.join("\n\n")}\n\nfn main() ${main.text}\n`;
  insist(source.length < LONGEST_SOURCE);
  const output = { lines: [], fuel: FUEL };
  main.run({ variables: {}, output });
  return { source, runs: [{ stdout: printed(output.lines) }] };
}

export function randomProgram(seed) {
  const chance = Chance.scattered(seed);
  return firstSuitable(() => candidate(chance));
}
