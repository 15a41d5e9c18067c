// A case is a function with types and functions of its own. Its input `zero` is added to lengths and bounds, and `seed`
// to other numbers. It is grown a step at a time with both at 0, and each step is run at once, so that those which do
// too little or too much can be left out.
import { constant, expression } from "../random/expressions.mjs";
import { declaring } from "../random/scope.mjs";
import { braced, declaration } from "../random/statements.mjs";
import { INT } from "../random/types.mjs";
import { insist, Unsuitable } from "../random/values.mjs";
import { linking, pushing, report } from "./changes.mjs";
import { repetition } from "./collections.mjs";
import { caught, handled } from "./control.mjs";
import { randomFunction, using } from "./functions.mjs";
import { counting, loop } from "./loops.mjs";
import { combining, disguised, intLiteral, named, number } from "./numbers.mjs";
import { findMutablePlace } from "./places.mjs";
import { THEMES } from "./themes.mjs";
import { randomTypes } from "./types.mjs";
import { Fault, textOf } from "./values.mjs";

const FUEL = 16_000;
const LONGEST_STEP = 1_800;
const TRIES = 25;
const FEWEST_TURNS = [3, 3, 6];

function declaredBy(make, scope, type) {
  return declaration({ ...scope, depth: 0, grammar: { expressions: { leaves: [make] } } }, type);
}

// A variable, and the loop that fills it if it is an array or a linked value.
function filling(scope, type) {
  const isRegular = type.element && !scope.chance.oneIn(3);
  const declared = isRegular
    ? declaredBy(() => constant("[]", []), scope, type)
    : declaration({ ...scope, depth: 0 }, type);
  const name = scope.chance.name("i");
  const inside = { ...declaring(scope, [{ name, type: INT, isCounter: true }]), depth: 1 };
  const place = findMutablePlace({ ...scope, variables: declared.declares }, (found) => found === type);
  const item =
    isRegular && type.element.element ? (within, row) => repetition({ ...within, depth: 0 }, row) : expression;
  const add = type.isLinked ? linking(inside, place) : type.element && pushing(place, item(inside, type.element));
  if (!add) return declared;
  const count = type === scope.types[1] ? scope.width : Math.min(scope.width, 14);
  const filled = counting(name, [number(0), disguised(scope, number(count))], false, braced([add]));
  return { ...declared, text: `${declared.text}\n${filled.text}`, run: braced([declared, filled]).run };
}

const unknownNumber = (scope) => declaredBy((inside) => combining(named("seed"), "+", intLiteral(inside)), scope, INT);

// The call is most often in a loop, which makes the function hot.
function newCall(outer) {
  const { chance } = outer;
  const callee = randomFunction(outer);
  const scope = { ...outer, functions: [callee, ...outer.functions] };
  if (callee.performs) return { ...handled({ ...scope, functions: [callee], depth: 2 }), callee };
  const name = chance.name("round");
  const repeats = !chance.oneIn(3);
  const use = using(repeats ? declaring(scope, [{ name, type: INT, isCounter: true }]) : scope, callee);
  insist(use);
  const rounds = [number(0), disguised(scope, number(chance.pick([2, 3, 7])))];
  return { ...(repeats ? counting(name, rounds, false, braced([use])) : use), callee };
}

/** Runs code on a copy of the variables, and gives what it leaves. */
function trial(code, { variables, output }, fuel) {
  Object.assign(output, { lines: [], fuel, turns: 0, depth: 0, handler: null, hasDroppedInPanic: false });
  const frame = { variables: { ...variables }, output };
  let fault = null;
  try {
    code.run(frame);
  } catch (signal) {
    if (!(signal instanceof Fault)) throw signal;
    fault = signal;
  }
  return { frame, fault, stdout: textOf(output.lines.map((line) => `${line}\n`).join("")) };
}

/** What the function gives, or nothing if that is unsuitable. */
function suitable(make) {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof Unsuitable)) throw error;
  }
}

class Case {
  steps = [];
  hasPanicked = false;
  frame = { variables: { zero: 0n, seed: 0n }, output: {} };

  constructor(scope) {
    this.scope = scope;
  }

  /** Adds the first suitable step that `make` gives, if one comes soon enough. */
  grow(make, demands = {}) {
    for (let tries = 0; tries < TRIES && !this.hasPanicked; tries++) {
      if (suitable(() => this.#add(make(this.scope), demands))) return;
    }
  }

  #add(made, { fewestTurns = 0, mayFail = false, mustFail = false }) {
    const { scope } = this;
    insist(made.text.length + (made.callee?.text.length ?? 0) < LONGEST_STEP);
    const { frame, fault } = trial(made, this.frame, FUEL);
    insist(frame.output.turns >= fewestTurns && (fault ? mayFail : !mustFail));
    const isCaught = scope.hasTry && mayFail;
    this.hasPanicked = fault && !isCaught;
    this.frame = frame;
    const functions = [...scope.functions, ...(made.callee ? [made.callee] : [])];
    this.scope = { ...declaring(scope, (!isCaught && made.declares) || []), functions };
    return this.steps.push(isCaught ? caught(braced([made])) : made);
  }

  // Some variables are left out: they have a last use earlier, where they may be moved.
  reportVariables() {
    for (const { name, type, mutable } of this.scope.variables) {
      if (mutable && type.show && !this.scope.chance.oneIn(6)) this.grow(() => report(type, named(name)));
    }
  }

  /** What the whole case does with these inputs, or nothing if the evaluator cannot tell. */
  outcome(inputs) {
    return suitable(() => {
      const { frame, fault, stdout } = trial(braced(this.steps), { variables: inputs, output: {} }, 4 * FUEL);
      insist(!fault || !frame.output.hasDroppedInPanic);
      return { stdout, panic: fault?.message };
    });
  }
}

function startingScope(chance, features) {
  const theme = chance.pick(THEMES);
  return {
    ...features,
    chance,
    grammar: theme.grammar,
    types: randomTypes(chance, theme.families(chance)),
    functions: [],
    variables: [
      { name: "zero", type: INT },
      { name: "seed", type: INT },
    ],
    returns: null,
    inLoop: false,
    depth: 2,
    nesting: 0,
    // About how long its arrays are. A loop that has been moved to a function of its own starts afresh at 1,024 turns.
    width: chance.oneIn(25) ? 1023 + chance.below(10) : 3 + chance.below(14),
    theme,
    isExtreme: chance.oneIn(theme.extremeOdds),
  };
}

// Without a `try`, only the last step can fail.
function addWork(grown, isLast) {
  const { chance, hasTry, hasHandlers, theme } = grown.scope;
  const mayFail = (hasTry || isLast) && chance.oneIn(2);
  const make = chance.pick([newCall, newCall, newCall, loop, hasHandlers ? handled : loop]);
  const depth = chance.pick(theme.depths);
  if (mayFail && !hasTry) grown.reportVariables();
  const demands = { fewestTurns: chance.pick(FEWEST_TURNS), mayFail, mustFail: mayFail && chance.oneIn(2) };
  grown.grow((scope) => make({ ...scope, depth }), demands);
}

export function randomCase(chance, features) {
  const grown = new Case(startingScope(chance, features));
  const { types } = grown.scope;
  chance.several(1, 3, () => grown.grow(unknownNumber));
  for (const type of types.slice(1)) chance.several(1, 2, () => grown.grow((scope) => filling(scope, type)));
  for (let left = 2 + chance.below(5); left > 0; left--) addWork(grown, left === 1);
  grown.reportVariables();
  const name = chance.name("case");
  const items = [
    ...types.flatMap((type) => type.declaration ?? []),
    ...grown.scope.functions.map(({ text }) => text),
    `fn ${name}(zero: Int, seed: Int) ${braced(grown.steps).text}`,
  ];
  return { name, items, outcome: (inputs) => grown.outcome(inputs) };
}
