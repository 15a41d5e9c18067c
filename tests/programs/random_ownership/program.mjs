// A whole random program, what the judge says of it, and what the model makes of it.
import { Chance } from "../random/chance.mjs";
import { catching, firstSuitable, insist, listed, printed } from "../random/values.mjs";
import { expression } from "./expressions.mjs";
import { FAULTS, Judge } from "./judge.mjs";
import { LIBRARY_TEXT } from "./library.mjs";
import { Model, Violation } from "./model.mjs";
import { jump, scoped } from "./nodes.mjs";
import { placesIn, target, variable } from "./places.mjs";
import { blockOf, callStatement, declaration, lendingType, statements } from "./statements.mjs";
import { DATA, DECLARATIONS, OPTIONS, reference } from "./types.mjs";
import { attempt } from "./vetting.mjs";

const FUNCTIONS = 3;
const LONGEST_SOURCE = 30_000;

// A `ref` or `mut` parameter is a reference in the model, but its name stands for what it points to.
function parameter(chance) {
  const [name, data, mode] = [chance.name("a"), chance.pick(DATA), chance.pick(["", "own ", "ref ", "mut ", "mut "])];
  const isLent = mode === "ref " || mode === "mut ";
  const place = variable(name, isLent ? reference(data, mode === "mut ") : data);
  const places = placesIn(isLent ? { ...target(place), text: name } : place);
  return { text: `${name}: ${mode}${data.text}`, type: place.type, owned: mode === "own ", isLent, place, places };
}

function resultType(scope, parameters) {
  const variables = parameters.filter(({ isLent }) => isLent).map(({ places }) => places);
  const lent = () => lendingType({ ...scope, variables });
  const { chance } = scope;
  return chance.pick([() => null, () => chance.pick(DATA), () => chance.pick(OPTIONS), lent, lent])();
}

function result(scope) {
  const value = scoped(expression(scope, scope.returns));
  return { ...value, check: jump("return", value).check };
}

function randomFunction(outer) {
  const name = outer.chance.name("f");
  const parameters = outer.chance.several(1, 3, () => parameter(outer.chance));
  const returns = resultType(outer, parameters);
  const scope = { ...outer, returns, variables: parameters.map(({ places }) => places) };
  const body = blockOf(scope, [...statements(scope, 4), ...(returns ? [[result]] : [])]);
  const run = (model, ...values) =>
    model.scoped(() => {
      for (const [index, { place }] of parameters.entries()) model.declare(place, values[index]);
      return catching("return", body, model) ?? 0;
    });
  const text = `fn ${name}(${listed(parameters)})${returns ? ` -> ${returns.text}` : ""} ${body.text}`;
  return { name, parameters, result: returns, text, body, run };
}

function randomMain(scope) {
  const round = [[declaration], ...statements(scope, 4), [callStatement, callStatement, declaration]];
  const body = blockOf({ ...scope, isMain: true }, [[declaration], ...round, ...round, ...round]);
  return { text: `fn main() ${body.text}`, body };
}

function outcome(main) {
  const model = new Model();
  try {
    catching("return", main.body, model);
  } catch (error) {
    if (error instanceof Violation) return { violation: error.message };
    throw error;
  }
  model.assertAllDropped();
  return { runs: [{ stdout: printed(model.lines) }] };
}

function faultsIn({ body }) {
  const judge = new Judge();
  body.check(judge);
  return [...judge.faults];
}

// Most faults lie on a path that is not taken, where the model cannot vouch for them.
function mainThatGoesWrong(scope, wanted) {
  const main = randomMain({ ...scope, mischief: { wanted } });
  return outcome(main).violation && main;
}

function candidate(chance, wanted) {
  const functions = [];
  const goesWrong = wanted && chance.oneIn(2);
  const scope = {
    chance,
    functions,
    mischief: goesWrong ? {} : { wanted },
    judge: new Judge(),
    variables: [],
    depth: 2,
  };
  while (functions.length < FUNCTIONS) functions.push(attempt(scope, [randomFunction]));
  const main = goesWrong ? attempt(scope, [mainThatGoesWrong], wanted) : randomMain(scope);
  const bodies = [...functions, main];
  const source = `${[DECLARATIONS.join("\n"), LIBRARY_TEXT, ...bodies.map(({ text }) => text)].join("\n\n")}\n`;
  const faults = bodies.flatMap(faultsIn);
  insist(source.length < LONGEST_SOURCE && faults.length > 0 === Boolean(wanted));
  return { source, faults, ...outcome(main) };
}

/** Without `faults` the program is valid. It has the model's `runs`, or the `violation` that stopped the model. */
export function randomProgram(seed) {
  const chance = Chance.scattered(seed);
  const wanted = chance.oneIn(3) ? chance.pick(FAULTS) : null;
  return firstSuitable(() => candidate(chance, wanted));
}
