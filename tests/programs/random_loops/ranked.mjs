// A type with its own operators, `Eq`, `Ord`, `Show` and `Iterator`. Derived code must reach them inside other values.
import { applying, binary, expression, operands } from "../random/expressions.mjs";
import { INT } from "../random/types.mjs";
import { listed } from "../random/values.mjs";
import { OPERATORS } from "./numbers.mjs";
import { RANKED } from "./types.mjs";
import { exact } from "./values.mjs";

export const RANKED_LIBRARY = `pub struct Ranked { n: Int, note: [Int] }
pub fn ranked(n: Int, note: Int) -> Ranked = Ranked { n, note: [note] };
impl Ranked { fn rank(ref self) -> Int = -(self.n & 3); }
impl Eq for Ranked { fn eq(ref self, ref other: Ranked) -> Bool = self.rank() == other.rank(); }
impl Ord for Ranked { fn cmp(ref self, ref other: Ranked) -> Ordering = self.rank().cmp(other.rank()); }
impl Show for Ranked { fn show(ref self) -> String = "\${self.n}#\${self.note[0]}"; }
impl Add for Ranked { fn add(self, other: Ranked) -> Ranked = Ranked { n: self.n + other.n, ..other }; }
impl Sub for Ranked { fn sub(self, other: Ranked) -> Ranked = Ranked { n: self.n - other.n, ..other }; }
impl Mul for Ranked { fn mul(self, other: Ranked) -> Ranked = Ranked { n: self.n * other.n, ..other }; }
impl Div for Ranked { fn div(self, other: Ranked) -> Ranked = Ranked { n: self.n / other.n, ..other }; }
impl Neg for Ranked { fn neg(self) -> Ranked = Ranked { n: -self.n, ..self }; }
impl Iterator for Ranked {
  type Item = Int;
  fn next(mut self) -> Option[Int] {
    if self.n <= 0 { return None; }
    self.n /= 2;
    Some(self.n ^ self.note[0])
  }
}`;

const ranked = (n, note) => ({ rank: -(n & 3n), fields: [n, note] });
const lifted = (operator) => (a, b) => ranked(OPERATORS[operator](a.fields[0], b.fields[0]), b.fields[1]);

export const RANKED_OPERATORS = Object.fromEntries([..."+-*/"].map((operator) => [operator, lifted(operator)]));

export function rankedItems({ fields: [first, note] }) {
  const items = [];
  for (let n = first; n > 0n; n /= 2n) items.push((n / 2n) ^ note);
  return items;
}

export function rankedLiteral(scope) {
  const parts = operands(scope, [INT, INT]);
  return applying(`ranked(${listed(parts)})`, parts, ranked);
}

export const rankedArithmetic = (scope) =>
  binary(scope, RANKED, ...scope.chance.pick(Object.entries(RANKED_OPERATORS)));

export function rankedNegation(scope) {
  const operand = expression(scope, RANKED);
  return applying(`(-${operand.text})`, [operand], ({ fields: [n, note] }) => ranked(exact(-n), note));
}
