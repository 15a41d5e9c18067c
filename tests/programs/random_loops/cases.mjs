// A case is a function with types and functions of its own. Its input `zero` is added to lengths and bounds, and `seed`
// to other numbers. It is grown a step at a time with both at 0, and each step is run at once, so that those which do
// too little or too much can be left out.
import { constant, expression } from "../random/expressions.mjs";
import { declaring } from "../random/scope.mjs";
import { braced, declaration } from "../random/statements.mjs";
import { INT } from "../random/types.mjs";
import { firstSuitable, insist, printed, suitable } from "../random/values.mjs";
import { using } from "./calls.mjs";
import { linking, pushing, report } from "./changes.mjs";
import { repetition } from "./collections.mjs";
import { caught, handled } from "./control.mjs";
import { genericFunction, randomFunction } from "./functions.mjs";
import { globalValue, randomGlobal } from "./globals.mjs";
import { libraryFor } from "./library.mjs";
import { counting, loop } from "./loops.mjs";
import { combining, disguised, intLiteral, named, number } from "./numbers.mjs";
import { findMutablePlace } from "./places.mjs";
import { THEMES } from "./themes.mjs";
import { randomTrait } from "./traits.mjs";
import { randomTypes } from "./types.mjs";
import { Fault, textOf } from "./values.mjs";

const FUEL = 16_000;
const LONGEST_STEP = 2_200;
const TRIES = 25;
const FEWEST_TURNS = [3, 3, 6];

/** The most `families` of types, unknown `numbers` and `variables` of a type, and the choices of how many `steps`. */
export const FULL = { families: 3, numbers: 3, variables: 2, steps: [2, 3, 4, 5, 6] };
export const BRIEF = { families: 1, numbers: 1, variables: 1, steps: [1] };

// A variable, and the loop that fills it if it is an array or a linked value.
function filling(scope, type) {
  const isRegular = type.element && !scope.chance.oneIn(3);
  const declared = isRegular
    ? declaration(scope, type, () => constant("[]", []))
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

const unknownNumber = (scope) => declaration(scope, INT, () => combining(named("seed"), "+", intLiteral(scope)));

// The calls are most often in a loop, which makes the functions hot.
function newCall(outer) {
  const { chance } = outer;
  const item = chance.pick([...Array(5).fill(randomFunction), genericFunction, randomTrait])(outer);
  const { callees } = item;
  if (callees[0].performs) return { ...handled({ ...outer, functions: callees, depth: 2 }), item };
  const scope = { ...outer, functions: [...callees, ...outer.functions] };
  const name = chance.name("round");
  const repeats = !chance.oneIn(3);
  const inside = repeats ? declaring(scope, [{ name, type: INT, isCounter: true }]) : scope;
  const chosen = callees.length > 2 ? chance.several(2, 4, () => chance.pick(callees)) : callees;
  const uses = chosen.map((callee) => using(inside, callee)).filter(Boolean);
  insist(uses.length > 0);
  const rounds = [number(0), disguised(scope, number(chance.pick([2, 3, 7])))];
  return { ...(repeats ? counting(name, rounds, false, braced(uses)) : braced(uses)), item };
}

/** Runs code on a copy of the variables, and gives what it leaves. */
function trial(code, { variables, globals, output }, fuel) {
  Object.assign(output, { lines: [], fuel, turns: 0, depth: 0, handler: null, hasDroppedInPanic: false });
  output.globals = { ...globals };
  const frame = { variables: { ...variables }, globals: output.globals, output };
  let fault = null;
  try {
    code.run(frame);
  } catch (signal) {
    if (!(signal instanceof Fault)) throw signal;
    fault = signal;
  }
  return { frame, fault, stdout: textOf(printed(output.lines)) };
}

class Case {
  steps = [];
  hasPanicked = false;
  items = [];

  constructor(scope) {
    this.scope = scope;
    this.frame = this.#start({ zero: 0n, seed: 0n });
  }

  #start(variables) {
    const globals = Object.fromEntries(this.scope.globals.map(({ name, value }) => [name, value]));
    return { variables, globals, output: {} };
  }

  /** Adds the first suitable step that `make` gives, if one comes soon enough. */
  grow(make, demands = {}) {
    for (let tries = 0; tries < TRIES && !this.hasPanicked; tries++) {
      if (suitable(() => this.#add(make(this.scope), demands))) return;
    }
  }

  #add(made, { fewestTurns = 0, mayFail = false, mustFail = false }) {
    const { scope } = this;
    insist(made.text.length + (made.item?.text.length ?? 0) < LONGEST_STEP);
    const { frame, fault } = trial(made, this.frame, FUEL);
    insist(frame.output.turns >= fewestTurns && (fault ? mayFail : !mustFail));
    const isCaught = scope.hasTry && mayFail;
    this.hasPanicked = fault && !isCaught;
    this.frame = frame;
    if (made.item) this.items.push(made.item.text);
    const functions = [...scope.functions, ...(made.item?.callees ?? [])];
    this.scope = { ...declaring(scope, (!isCaught && made.declares) || []), functions };
    return this.steps.push(isCaught ? caught(braced([made])) : made);
  }

  // Some variables are left out: they have a last use earlier, where they may be moved.
  reportVariables() {
    for (const { name, type, mutable } of this.scope.variables) {
      if (mutable && type.show && !this.scope.chance.oneIn(6)) this.grow(() => report(type, named(name)));
    }
    for (const one of this.scope.globals) this.grow(() => report(one.type, globalValue(one)));
  }

  /** What the whole case does with these inputs, or nothing if the evaluator cannot tell. */
  outcome(inputs) {
    return suitable(() => {
      const { frame, fault, stdout } = trial(braced(this.steps), this.#start(inputs), 4 * FUEL);
      insist(!fault || !frame.output.hasDroppedInPanic);
      return { stdout, panic: fault?.message };
    });
  }
}

function startingScope(chance, features, size) {
  const theme = chance.pick(THEMES);
  const types = randomTypes(chance, theme.families(chance).slice(-size.families));
  const scope = {
    ...features,
    chance,
    grammar: theme.grammar,
    types,
    library: libraryFor(types),
    globals: [],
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
    // The compiler follows a function that meets a refinement or a size in another, slower way, so few cases have them.
    hasProofs: chance.oneIn(5),
    theme,
    isExtreme: chance.oneIn(theme.extremeOdds),
  };
  const globals = chance.oneIn(4) ? chance.several(1, 2, () => firstSuitable(() => randomGlobal(scope))) : [];
  return { ...scope, globals };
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

export function randomCase(chance, features, size) {
  const grown = new Case(startingScope(chance, features, size));
  const { types, globals } = grown.scope;
  chance.several(1, size.numbers, () => grown.grow(unknownNumber));
  for (const type of types.slice(1))
    chance.several(1, size.variables, () => grown.grow((scope) => filling(scope, type)));
  for (let left = chance.pick(size.steps); left > 0; left--) addWork(grown, left === 1);
  grown.reportVariables();
  const name = chance.name("case");
  const items = [
    ...types.flatMap((type) => type.declaration ?? []),
    ...globals.map(({ text }) => text),
    ...grown.items,
    `pub fn ${name}(zero: Int, seed: Int) ${braced(grown.steps).text}`,
  ];
  return { name, items, outcome: (inputs) => grown.outcome(inputs) };
}
