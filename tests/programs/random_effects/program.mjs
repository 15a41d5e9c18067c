// A whole random program, and what it must print.
import { Chance } from "../random/chance.mjs";
import { parameterText, showable, WRAP } from "../random/scope.mjs";
import { INT, randomTypes } from "../random/types.mjs";
import { bracedText, firstSuitable, insist, printed } from "../random/values.mjs";
import { performing, statementCalling } from "./calls.mjs";
import { randomEffects, UNIT } from "./effects.mjs";
import { EXPRESSION_LIBRARY, FLOAT, told } from "./expressions.mjs";
import { tried } from "./faults.mjs";
import { handled, STYLES } from "./handlers.mjs";
import { driven } from "./kept.mjs";
import { linesOf } from "./machine.mjs";
import { asStatement, braced, targeting } from "./nodes.mjs";
import { functionType, rowText, someOf } from "./scope.mjs";
import { block, declaration, printing, RESOURCE_LIBRARY } from "./statements.mjs";

const TYPES = 6;
const FUNCTIONS = 3;
const SCENES = 2;
const LONGEST_FUNCTION = 3_000;
const LONGEST_SCENE = 7_000;
const FEWEST_LINES = 8;
const TRIES_FOR_A_SCENE = 30;

// The compiler leaves out what the whole program does not need, so many programs lack some features.
function randomFeatures(chance) {
  const families = chance.oneIn(2) ? STYLES : [chance.pick(STYLES), ...chance.several(0, 1, () => chance.pick(STYLES))];
  const hasTry = !chance.oneIn(3);
  const catches = hasTry && !chance.oneIn(4);
  return {
    styles: families.flat(),
    kept: families === STYLES || chance.oneIn(5),
    catch: catches,
    finally: hasTry && !chance.oneIn(4),
    faults: catches || chance.oneIn(5),
    resources: !chance.oneIn(3),
    jumps: !chance.oneIn(4),
  };
}

/** The declarations that unsuitable tries added are taken back. */
function retrying(declarations, make, tries) {
  const { length } = declarations;
  const afresh = () => {
    declarations.length = length;
    return make();
  };
  return firstSuitable(afresh, tries);
}

function randomParameters(scope, isRecursive) {
  const { chance } = scope;
  const result = showable(scope);
  const callback = { ...functionType(INT, result, []), text: `(Int) -> ${result.text}`, takesAnyRow: true };
  return [
    ...(isRecursive ? [{ type: INT, mode: "depth" }] : []),
    ...chance.several(0, 2, () => ({ type: chance.pick(scope.types) })),
    ...(chance.oneIn(5) ? [{ type: callback }] : []),
    ...(chance.oneIn(4) ? [{ type: showable(scope), mode: "ref", lent: true }] : []),
    ...(chance.oneIn(3) ? [{ type: showable(scope), mode: "mut", lent: true, mutable: true, isLendable: true }] : []),
  ].map((parameter) => ({ ...parameter, name: chance.name("a") }));
}

// A function calls earlier ones, and itself only while its counter lasts, so every program ends.
function randomFunction(outer) {
  const { chance } = outer;
  const isRecursive = chance.oneIn(3);
  const parameters = randomParameters(outer, isRecursive);
  const effects = [...new Set(chance.several(chance.oneIn(6) ? 0 : 1, 2, () => chance.pick(outer.allEffects)))];
  const result = chance.pick([INT, UNIT, chance.pick(outer.types), chance.pick(outer.types)]);
  const invoke = (values) => {
    const bound = parameters.map(({ name, mutable }, i) => [name, mutable ? values[i] : { value: values[i] }]);
    return () => targeting("return", body, { variables: Object.fromEntries(bound) });
  };
  const callee = { text: chance.name("f"), parameters, result, effects, invoke };
  const itself = isRecursive ? [{ ...callee, counter: parameters[0].name }] : [];
  const scope = {
    ...outer,
    functions: [...outer.functions, ...itself],
    variables: parameters,
    effects,
    returns: result,
  };
  const among = [
    ...(effects.length > 0 ? [(inside) => performing({ ...inside, depth: 0 }, effects)] : []),
    ...itself.map((self) => (inside) => statementCalling({ ...inside, depth: 0 }, self)),
  ];
  const body = block(scope, result, { among });
  insist(body.text.length < LONGEST_FUNCTION);
  const heads = parameters.map(parameterText);
  const row = chance.oneIn(2) ? ` / ${rowText(effects)}` : "";
  return { callee, text: `fn ${callee.text}(${heads.join(", ")}) -> ${result.text}${row} ${body.text}` };
}

function centrepiece(scope) {
  const type = showable(scope);
  const code = scope.chance.attempt([handled, handled, driven], scope, type);
  return asStatement(told(scope, type, code));
}

// Scenes share no state, so the model can vet each alone.
function randomScene(outer) {
  const scope = { ...outer, returns: UNIT };
  const first = scope.chance.several(1, 3, () => (inside) => declaration({ ...inside, depth: 0 }));
  const last = (inside) =>
    braced([
      printing(
        inside,
        inside.variables.filter(({ mutable }) => mutable),
      ),
    ]);
  const contents = (inside) => block(inside, UNIT, { first, among: [centrepiece], last });
  const body = braced([], (scope.chance.oneIn(2) && tried(scope, UNIT, contents)) || contents(scope));
  insist(body.text.length < LONGEST_SCENE);
  const lines = linesOf(targeting("return", body, { variables: {} }));
  insist(lines.length >= FEWEST_LINES);
  const name = scope.chance.name("scene");
  return { name, lines, text: `fn ${name}() ${body.text}` };
}

function candidate(chance) {
  const data = randomTypes(chance);
  const declarations = data.flatMap((type) => type.declaration ?? []);
  const types = data.filter(({ show }) => show).slice(0, TYPES);
  if (chance.oneIn(3)) types.push(FLOAT);
  const allEffects = randomEffects({ chance, types, declarations });
  types.push(functionType(INT, chance.pick(types), someOf(chance, allEffects)));
  const features = randomFeatures(chance);
  const functions = [];
  const scope = { chance, features, types, allEffects, functions, declarations, effects: [], variables: [], depth: 2 };
  const helpers = chance.several(1, FUNCTIONS, () => {
    const made = retrying(declarations, () => randomFunction(scope));
    functions.push(made.callee);
    return made;
  });
  const scenes = chance.several(1, SCENES, () => retrying(declarations, () => randomScene(scope), TRIES_FOR_A_SCENE));
  const library = [WRAP, EXPRESSION_LIBRARY, ...(features.resources ? [RESOURCE_LIBRARY] : [])];
  const main = `fn main() ${bracedText(scenes.map(({ name }) => `${name}();`))}`;
  const items = [declarations.join("\n"), library.join("\n"), ...[...helpers, ...scenes].map(({ text }) => text), main];
  const lines = scenes.flatMap((scene) => scene.lines);
  return { source: `${items.join("\n\n")}\n`, runs: [{ stdout: printed(lines) }] };
}

export function randomProgram(seed) {
  const chance = Chance.scattered(seed);
  return firstSuitable(() => candidate(chance));
}
