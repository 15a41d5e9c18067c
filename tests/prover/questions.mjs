// Random questions of several shapes. The first five are like those that programs raise; the rest are meant to be hard.
import { Chance } from "../programs/random/chance.mjs";
import { and, atMost, equal, FALSE, LEAST, less, MOST, not, or, plus, times, unknown } from "./formulas.mjs";

const ANY = [LEAST, MOST];
const LENGTH = [0n, 2n ** 31n - 1n];
const DIVISORS = [2, 2, 2, 3, 4, 8, 10, 16, 60, 256, 1000, 1000000007];
const LARGE = [255n, 1000n, 65537n, 1000003n, 1000000007n, 2n ** 31n - 1n, 2n ** 32n];
const EDGES = [MOST, MOST - 1n, LEAST, LEAST + 1n, 2n ** 62n, -(2n ** 62n), 2n ** 32n, 0n, 1n, -1n];

class Builder {
  ranges = [];
  facts = [];
  values = [];

  constructor(seed) {
    this.chance = new Chance(seed);
  }

  between(low, high) {
    return low + this.chance.below(high - low + 1);
  }

  repeat(low, high, make) {
    return Array.from({ length: this.between(low, high) }, make);
  }

  fresh(range = ANY) {
    this.values.push(unknown(this.ranges.push(range) - 1));
    return this.values.at(-1);
  }

  value() {
    return this.chance.pick(this.values);
  }

  expression() {
    const extra = () => times(this.chance.pick([1, 1, -1, -1, 2]), this.value());
    return plus(this.value(), this.chance.oneIn(4) ? extra() : 0, this.chance.oneIn(3) ? this.between(-2, 2) : 0);
  }

  compare(a, b) {
    return this.chance.pick([less(a, b), less(a, b), atMost(a, b), atMost(b, a), equal(a, b), not(equal(a, b))]);
  }

  // Comparing an unknown with itself would make most facts contradictory, and most goals trivial.
  condition() {
    const [a, b] = [this.expression(), this.chance.oneIn(3) ? this.between(0, 3) : this.value()];
    return less(a, b).terms.length > 0 ? this.compare(a, b) : this.condition();
  }

  tree(depth, leaf) {
    if (depth === 0 || this.chance.oneIn(4)) return leaf();
    const formula = this.chance.pick([and, or, or])(this.tree(depth - 1, leaf), this.tree(depth - 1, leaf));
    return this.chance.oneIn(5) ? not(formula) : formula;
  }
}

function loopVariable(builder) {
  const [start, end] = [builder.chance.oneIn(2) ? 0 : builder.expression(), builder.expression()];
  if (less(start, end).terms.length === 0) return;
  const index = builder.fresh();
  builder.facts.push(atMost(start, index), less(index, end));
}

// Division rounds towards zero, so the remainder has the sign of the dividend.
function quotient(builder) {
  const [dividend, divisor] = [builder.expression(), builder.chance.pick(DIVISORS)];
  const remainder = plus(dividend, times(-divisor, builder.fresh()));
  const positive = and(atMost(0, dividend), atMost(0, remainder), less(remainder, divisor));
  builder.facts.push(or(positive, and(less(dividend, 0), atMost(remainder, 0), less(-divisor, remainder))));
  if (builder.chance.oneIn(2)) builder.values.push(remainder);
}

function joinedBranches(builder) {
  const arms = builder.repeat(2, 3, () => ({ guard: builder.condition(), value: builder.expression() }));
  const result = builder.fresh();
  const join = (otherwise, { guard, value }) => or(and(guard, equal(result, value)), and(not(guard), otherwise));
  builder.facts.push(arms.slice(1).reduce(join, equal(result, arms[0].value)));
}

function guard(builder) {
  builder.facts.push(builder.tree(builder.between(0, 1), () => builder.condition()));
}

function program(builder, fewest, most, statements) {
  builder.repeat(1, 3, () => builder.fresh(builder.chance.pick([ANY, LENGTH, LENGTH])));
  builder.repeat(fewest, most, () => builder.chance.pick(statements)(builder));
  const [index, length] = [builder.expression(), builder.value()];
  const inBounds = and(atMost(0, index), less(index, length));
  const goals = [atMost(0, index), atMost(index, length), not(equal(index, length)), atMost(index, MOST), inBounds];
  return builder.chance.pick([...goals, FALSE]);
}

// A counter that each of many branches may raise. Trying every path would take for ever.
function counter(builder) {
  const start = builder.fresh(builder.chance.pick([ANY, LENGTH, [0n, 0n]]));
  let count = start;
  const branches = builder.repeat(2, 30, () => {
    const [before, test] = [count, less(builder.fresh(), builder.between(0, 9))];
    count = builder.fresh();
    builder.facts.push(or(and(test, equal(count, plus(before, 1))), and(not(test), equal(count, before))));
  }).length;
  const slack = builder.between(-1, 1);
  return builder.chance.pick([atMost(start, plus(count, slack)), atMost(count, plus(start, branches + slack))]);
}

// One formula for all the paths through a function, in which each branch shares what came before it.
function paths(builder) {
  builder.repeat(2, 4, () => builder.fresh(builder.chance.pick([ANY, LENGTH])));
  let reached = builder.condition();
  builder.repeat(2, 30, () => {
    const [test, values] = [builder.condition(), builder.repeat(2, 2, () => builder.expression())];
    const result = builder.fresh();
    reached = or(and(reached, test, equal(result, values[0])), and(reached, not(test), equal(result, values[1])));
  });
  builder.facts.push(builder.chance.oneIn(3) ? or(reached, and(builder.condition(), builder.condition())) : reached);
  return builder.chance.pick([atMost(-3, builder.value()), atMost(builder.value(), MOST - 1n), builder.condition()]);
}

// Clauses of random comparisons, about as many as leave the facts only just satisfiable.
function clauses(builder, { unknowns, terms, sides, density, factor, constant, ranges }) {
  const count = builder.repeat(2, unknowns, () => builder.fresh(builder.chance.pick(ranges))).length;
  const sum = () => plus(...builder.repeat(...terms, () => times(factor(), builder.value())));
  const comparison = () => (builder.chance.oneIn(3) ? builder.compare(sum(), constant()) : atMost(sum(), constant()));
  const clause = () => or(...builder.repeat(...sides, comparison));
  builder.facts = builder.repeat(count, density * count, clause);
  return builder.tree(2, comparison);
}

const dense = (builder) =>
  clauses(builder, {
    unknowns: 8,
    terms: [3, 6],
    sides: [1, 1],
    density: 2,
    factor: () => builder.between(-9, 9),
    constant: () => builder.between(-20, 40),
    ranges: [ANY, ANY, LENGTH, [-20n, 20n]],
  });

const logical = (builder) =>
  clauses(builder, {
    unknowns: 12,
    terms: [2, 2],
    sides: [2, 3],
    density: 8,
    factor: () => builder.chance.pick([1, -1, 1, -1, 2, -3]),
    constant: () => builder.between(-5, 5),
    ranges: [ANY, LENGTH, [0n, 5n]],
  });

const large = (builder) =>
  clauses(builder, {
    unknowns: 5,
    terms: [2, 3],
    sides: [1, 2],
    density: 3,
    factor: () => builder.chance.pick([1n, -1n]) * builder.chance.pick(builder.chance.oneIn(3) ? LARGE : [1n, 2n, 3n]),
    constant: () => builder.chance.pick(LARGE) * BigInt(builder.between(-3, 3)),
    ranges: [ANY, ANY, LENGTH],
  });

const edges = (builder) =>
  clauses(builder, {
    unknowns: 6,
    terms: [1, 3],
    sides: [1, 2],
    density: 2,
    factor: () => builder.chance.pick([1, -1, 1, -1, 2, -2, 3]),
    constant: () => builder.chance.pick(EDGES),
    ranges: [ANY, ANY, [0n, MOST], [LEAST, -1n], [MOST - 3n, MOST]],
  });

// Thin bands, which hold fractions everywhere and integers seldom.
function lattice(builder) {
  const count = builder.repeat(2, 4, () => builder.fresh()).length;
  builder.facts = builder.repeat(count - 1, count, () => {
    const sum = plus(
      builder.between(-50, 50),
      ...builder.values.map((value) => times(builder.between(-15, 15), value)),
    );
    return and(atMost(0, sum), atMost(sum, builder.between(0, 8)));
  });
  return builder.condition();
}

export const SHAPES = {
  loops: (builder) => program(builder, 1, 6, [loopVariable, loopVariable, guard]),
  quotients: (builder) => program(builder, 2, 8, [loopVariable, quotient, quotient, guard, joinedBranches]),
  branches: (builder) => program(builder, 4, 36, [loopVariable, guard, ...Array(8).fill(joinedBranches)]),
  counter,
  paths,
  dense,
  logical,
  large,
  edges,
  lattice,
};

export function randomQuestion(seed) {
  const shape = Object.keys(SHAPES)[seed % Object.keys(SHAPES).length];
  const builder = new Builder(seed);
  const goal = SHAPES[shape](builder);
  return { seed, shape, ranges: builder.ranges, facts: builder.facts, goal };
}
