// Products and quotients have a quick way for small operands. Each side of every edge must agree with BigInt.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "affinescript-playground";
import { build } from "../programs/support/compilers.mjs";

const fits = (number) => number === BigInt.asIntN(64, number);
const powers = [0, 1, 2, 30, 31, 32, 33, 61, 62, 63].map((exponent) => 2n ** BigInt(exponent));
const EDGES = [...new Set(powers.flatMap((n) => [n - 1n, n, n + 1n, 1n - n, -n, -1n - n]))].filter(fits);

const OPERATIONS = { "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b };

// What the optimiser knows of the operands decides which test it writes.
const GUARDS = {
  true: () => true,
  "a >= 0 && b >= 0": (a, b) => a >= 0n && b >= 0n,
  "b > 0": (_, b) => b > 0n,
  "a >= 0 && b > 0": (a, b) => a >= 0n && b > 0n,
};

function expected(operator, a, b) {
  if (operator !== "*" && b === 0n) return "panic";
  const result = OPERATIONS[operator](a, b);
  return fits(result) ? String(result) : "panic";
}

for (const operator of Object.keys(OPERATIONS)) {
  test(`\`${operator}\` in a loop is exact at the edges`, async () => {
    for (const [guard, holds] of Object.entries(GUARDS)) {
      const source = `fn main() {
        let edges = system::read_all().lines().map(|line| parse_int(line).unwrap());
        for a in edges { for b in edges {
          if ${guard} { println(try { show(a ${operator} b) } catch { _ => "panic" }); }
        } }
      }`;
      const { stdout } = await run(build(source), { stdin: EDGES.join("\n") });
      const lines = EDGES.flatMap((a) => EDGES.filter((b) => holds(a, b)).map((b) => expected(operator, a, b)));
      assert.deepEqual(stdout.trimEnd().split("\n"), lines, guard);
    }
  });
}
