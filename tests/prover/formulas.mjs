// Sums and formulas over BigInt, written out for the prover and for Z3, and evaluated with the help of neither.
// A sum is { constant, terms }, where `terms` maps unknowns to factors. A question is { ranges, facts, goal }.
export const MOST = 2n ** 63n - 1n;
export const LEAST = -(2n ** 63n);

// In the order of FormulaKind.
const KINDS = [">=", "=", "not", "and", "or"];

const asSum = (part) => (typeof part === "object" ? part : { constant: BigInt(part), terms: new Map() });
export const unknown = (index) => ({ constant: 0n, terms: new Map([[index, 1n]]) });

export function times(factor, part) {
  const { constant, terms } = asSum(part);
  const scaled = [...terms].map(([index, own]) => [index, own * BigInt(factor)]);
  return { constant: constant * BigInt(factor), terms: new Map(scaled) };
}

export function plus(...parts) {
  const total = asSum(0);
  for (const { constant, terms } of parts.map(asSum)) {
    total.constant += constant;
    for (const [index, factor] of terms) total.terms.set(index, (total.terms.get(index) ?? 0n) + factor);
  }
  const terms = [...total.terms].filter(([, factor]) => factor !== 0n).sort(([a], [b]) => a - b);
  return { constant: total.constant, terms: new Map(terms) };
}

// The prover takes only numbers of 64 bits. Any formula is as good a test as another, so larger ones are cut off.
function comparison(kind, a, b) {
  const cut = (number) => (number > MOST ? MOST : number < LEAST ? LEAST : number);
  const { constant, terms } = plus(a, times(-1, b));
  return { kind, constant: cut(constant), terms: [...terms].map(([index, factor]) => [index, cut(factor)]) };
}

export const atMost = (a, b) => comparison(">=", b, a);
export const less = (a, b) => atMost(plus(a, 1), b);
export const equal = (a, b) => comparison("=", a, b);
export const not = (formula) => ({ kind: "not", operands: [formula] });
export const and = (...formulas) => formulas.reduce((left, right) => ({ kind: "and", operands: [left, right] }));
export const or = (...formulas) => formulas.reduce((left, right) => ({ kind: "or", operands: [left, right] }));
export const FALSE = less(0, 0);

/** Numbers each part of a question once, with operands before what uses them. */
function numberParts({ facts, goal }) {
  const numbers = new Map();
  const visit = (formula) => {
    if (numbers.has(formula)) return;
    formula.operands?.forEach(visit);
    numbers.set(formula, numbers.size);
  };
  [...facts, goal].forEach(visit);
  return numbers;
}

/** In the form that ask.c reads. */
export function proverText(question, steps, wantsAnExample) {
  const numbers = numberParts(question);
  const list = (items) => [items.length, ...items.flat()];
  const parts = [...numbers.keys()].map(({ kind, operands, constant, terms }) =>
    operands
      ? [KINDS.indexOf(kind), numbers.get(operands[0]), numbers.get(operands.at(-1))]
      : [KINDS.indexOf(kind), constant, ...list(terms.map(([index, factor]) => [factor, index]))],
  );
  const facts = question.facts.map((fact) => numbers.get(fact));
  const lists = [question.ranges, parts, facts].flatMap(list);
  return `${steps} ${Number(wantsAnExample)} ${lists.join(" ")} ${numbers.get(question.goal)}\n`;
}

/** SMT-LIB commands that are satisfiable exactly when the goal does not follow. */
export function smtText(question) {
  const numbers = numberParts(question);
  const name = (formula) => `f${numbers.get(formula)}`;
  const integer = (number) => (number < 0n ? `(- ${-number})` : number);
  const product = ([index, factor]) => `(* ${integer(factor)} x${index})`;
  const body = ({ kind, operands, constant, terms }) =>
    operands
      ? `(${kind} ${operands.map(name).join(" ")})`
      : `(${kind} (+ 0 ${integer(constant)} ${terms.map(product).join(" ")}) 0)`;
  const declaration = ([low, high], i) =>
    `(declare-const x${i} Int) (assert (<= ${integer(low)} x${i} ${integer(high)}))`;
  const bindings = [...numbers.keys()].map((formula) => `(let ((${name(formula)} ${body(formula)}))`);
  const claim = `(and ${question.facts.map(name).join(" ")} (not ${name(question.goal)}))`;
  return [...question.ranges.map(declaration), "(assert", ...bindings, claim + ")".repeat(bindings.length + 1)].join(
    "\n",
  );
}

/** Whether the values, a map from unknowns, satisfy the ranges and the facts but not the goal. */
export function refutes(question, values) {
  const truths = new Map();
  const holds = ({ kind, operands, constant, terms }) => {
    const [left, right] = operands?.map((operand) => truths.get(operand)) ?? [];
    if (operands) return kind === "not" ? !left : kind === "and" ? left && right : left || right;
    const total = terms.reduce((sum, [index, factor]) => sum + factor * values.get(index), constant);
    return kind === "=" ? total === 0n : total >= 0n;
  };
  for (const formula of numberParts(question).keys()) truths.set(formula, holds(formula));
  const isInRange = ([index, value]) => question.ranges[index][0] <= value && value <= question.ranges[index][1];
  return [...values].every(isInRange) && question.facts.every((fact) => truths.get(fact)) && !truths.get(question.goal);
}
