// Floats, with NaN, the infinities and both zeros. JavaScript's numbers are the same IEEE doubles.
import { applying, binary, constant, expression } from "../random/expressions.mjs";
import { INT } from "../random/types.mjs";
import { FLOAT } from "./types.mjs";

const FINITE = [0, -0, 0.1, 0.5, 1, -1.5, 2.5, 3, 1e18, 2 ** 63, -(2 ** 63), 1e308, 5e-324];
const OPERATORS = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b };

export function floatLiteral({ chance }) {
  const x = chance.pick(FINITE);
  if (chance.oneIn(5)) return constant(`(${FLOAT.show(x)} / 0.0)`, x / 0);
  return constant(`(${FLOAT.show(x)})`, x);
}

export const floatArithmetic = (scope) => binary(scope, FLOAT, ...scope.chance.pick(Object.entries(OPERATORS)));

export function toFloat(scope) {
  const n = expression(scope, INT);
  return applying(`float(${n.text})`, [n], Number);
}
