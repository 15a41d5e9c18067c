// A fault in the optimiser needs several things to meet in one loop, which chance alone seldom arranges. So each case
// keeps to a theme:
//   families      gives the makers of its types, besides Int and [Int]
//   depths        how deeply the code of a step may nest
//   bodyLengths   the number of statements in a loop
//   elementOdds   one place in so many is sure to lie inside another value
//   extremeOdds   one case in so many has constants near the ends of Int
import { FEATURE_GRAMMAR, GRAMMAR, NUMERIC_GRAMMAR, SHARING_GRAMMAR } from "./grammar.mjs";
import { FEW_INDICES, INDICES, PLAIN_INDICES } from "./places.mjs";
import { BOXED, FAMILIES, FEATURE_FAMILIES, HOLDERS, LINKED, ROWS } from "./types.mjs";

const ANYTHING = {
  grammar: GRAMMAR,
  indices: INDICES,
  families: (chance) => chance.several(0, 3, () => chance.pick(FAMILIES)),
  depths: [1, 2, 2, 3],
  bodyLengths: [1, 1, 2, 2, 3, 4],
  elementOdds: 4,
  extremeOdds: 3,
};

// Only short loops are unrolled, flattened and peeled.
const KERNELS = {
  grammar: NUMERIC_GRAMMAR,
  indices: PLAIN_INDICES,
  families: (chance) => chance.several(0, 1, () => chance.pick([ROWS, ROWS, chance.pick(FAMILIES)])),
  depths: [1, 2],
  bodyLengths: [1, 1, 2],
  elementOdds: 2,
  extremeOdds: 4,
};

const ARITHMETIC = { ...KERNELS, indices: INDICES, families: () => [], depths: [3, 4], elementOdds: 9, extremeOdds: 1 };
const TREES = { ...ANYTHING, families: (chance) => [...chance.several(0, 1, () => chance.pick(FAMILIES)), LINKED] };

const SHARING = {
  grammar: SHARING_GRAMMAR,
  indices: FEW_INDICES,
  families: (chance) => [chance.pick([ROWS, ROWS, HOLDERS, BOXED])],
  depths: [1, 2],
  bodyLengths: [3, 5, 8],
  elementOdds: 2,
  extremeOdds: 20,
};

const FEATURES = {
  ...ANYTHING,
  grammar: FEATURE_GRAMMAR,
  families: (chance) => chance.several(1, 2, () => chance.pick(FEATURE_FAMILIES)),
  depths: [2, 3],
};

export const THEMES = [
  ANYTHING,
  ANYTHING,
  ANYTHING,
  FEATURES,
  FEATURES,
  KERNELS,
  KERNELS,
  ARITHMETIC,
  TREES,
  SHARING,
  SHARING,
];
