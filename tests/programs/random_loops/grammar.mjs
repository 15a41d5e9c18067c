// The makers of expressions and statements. One that is listed twice is tried twice as often.
import * as general from "../random/expressions.mjs";
import { branch, declaration, earlyExit, letElse, unwrapping } from "../random/statements.mjs";
import { call, lambda, recursion, using } from "./calls.mjs";
import * as changes from "./changes.mjs";
import * as collections from "./collections.mjs";
import { guarded, handled, performing, tried } from "./control.mjs";
import { floatArithmetic, floatLiteral, toFloat } from "./floats.mjs";
import { opaqueLiteral } from "./functions.mjs";
import { globalRead, globalWrite } from "./globals.mjs";
import { libraryCall, libraryReport } from "./library.mjs";
import { loop } from "./loops.mjs";
import * as numbers from "./numbers.mjs";
import { placeValue } from "./places.mjs";
import { provedElement, provedQuotient, sizedItems } from "./proofs.mjs";
import { rankedArithmetic, rankedLiteral, rankedNegation } from "./ranked.mjs";

const times = (count, ...makers) => Array(count).fill(makers).flat();
const rarely = (maker) => (scope, type) => scope.chance.oneIn(4) && maker(scope, type);
const byKind = (table) => (scope, type) => table[type.kind] && scope.chance.pick(table[type.kind])(scope, type);

const literal = byKind({
  int: [numbers.intLiteral, numbers.counter, numbers.variable],
  float: [floatLiteral],
  bool: [general.LITERALS.bool, ...times(3, numbers.rangeTest, numbers.parity)],
  char: [collections.charLiteral],
  string: [collections.stringLiteral],
  array: [collections.arrayLiteral, collections.repetition],
  map: [collections.emptyMap],
  tuple: [general.LITERALS.tuple],
  struct: [general.LITERALS.struct],
  enum: [general.LITERALS.enum],
  function: [lambda, lambda, numbers.section],
  ranked: [rankedLiteral],
  opaque: [opaqueLiteral],
});

const operation = byKind({
  int: [
    ...times(6, numbers.arithmetic),
    ...times(2, numbers.numberFunction, performing),
    libraryCall,
    provedQuotient,
    collections.length,
    collections.tableEntry,
    collections.byteAt,
  ],
  float: [floatArithmetic, floatArithmetic, toFloat, libraryCall],
  bool: [
    ...times(3, numbers.comparison),
    numbers.conjunction,
    general.disjunction,
    numbers.negation,
    collections.membership,
  ],
  string: [collections.concatenation, collections.shown, collections.slice, collections.interpolation],
  ranked: [rankedArithmetic, rankedArithmetic, rankedNegation],
  array: [collections.concatenation, collections.slice, collections.mapping, collections.filtering, sizedItems],
});

const LEAVES = [placeValue, placeValue, literal, globalRead];
const LARGE = [
  general.conditional,
  general.matching,
  general.matching,
  general.blockValue,
  collections.folding,
  provedElement,
  general.letIn,
].map(rarely);
const CALLS = [
  call,
  libraryCall,
  libraryCall,
  recursion,
  ...times(3, general.closureCall),
  general.questionMark,
  collections.lookup,
];

const CHANGES = [
  ...times(4, changes.assignment),
  ...times(3, changes.update, changes.checksum),
  ...times(2, changes.mapChange),
  changes.push,
  changes.pop,
  changes.swap,
  changes.link,
  ...times(4, unwrapping),
  ...times(3, globalWrite),
  rarely(changes.append),
  rarely(changes.print),
  earlyExit,
];

export const GRAMMAR = {
  expressions: { leaves: LEAVES, all: [...LEAVES, ...times(6, operation), numbers.choice, ...LARGE, ...CALLS] },
  statements: {
    leaves: CHANGES,
    all: [
      ...CHANGES,
      ...times(3, declaration, branch),
      using,
      using,
      loop,
      letElse,
      changes.borrow,
      tried,
      handled,
      rarely(guarded),
    ],
  },
};

const FEATURE_CHANGES = [
  ...times(2, changes.assignment, libraryReport, unwrapping),
  changes.update,
  letElse,
  globalWrite,
];

/** Mostly what the library, the traits and the prover do, which the optimiser's own themes seldom reach. */
export const FEATURE_GRAMMAR = {
  expressions: { leaves: LEAVES, all: [...LEAVES, ...times(2, operation, libraryCall), provedElement, call] },
  statements: { leaves: FEATURE_CHANGES, all: [...FEATURE_CHANGES, branch, using] },
};

const SELDOM = [rarely(changes.print), earlyExit, globalWrite];
const NUMERIC_CHANGES = [
  ...times(5, changes.update, changes.assignment),
  changes.checksum,
  changes.push,
  changes.pop,
  changes.swap,
  ...SELDOM,
];

/** Little but elements and arithmetic, as in the inner loop of a numeric program. */
export const NUMERIC_GRAMMAR = {
  expressions: {
    leaves: [placeValue, ...LEAVES],
    all: [placeValue, ...LEAVES, ...times(5, operation), numbers.choice, call],
  },
  statements: { leaves: NUMERIC_CHANGES, all: [...NUMERIC_CHANGES, ...times(3, branch), declaration, using] },
};

const SHARING_CHANGES = [
  ...times(2, changes.assignment, changes.update, changes.checksum),
  changes.copy,
  changes.copy,
  changes.push,
  changes.pop,
  changes.swap,
  ...SELDOM,
];

/** Copies, writes and reads that keep meeting in the same few cells. */
export const SHARING_GRAMMAR = {
  expressions: { leaves: [...times(3, placeValue), literal], all: [...times(6, placeValue), literal, operation] },
  statements: {
    leaves: SHARING_CHANGES,
    all: [...SHARING_CHANGES, ...times(3, changes.borrow, declaration), branch, using],
  },
};
