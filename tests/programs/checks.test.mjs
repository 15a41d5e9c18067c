// The run-time checks that the prover removes, and those that it leaves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { instantiate, ProgramEnded } from "affinescript-playground";
import { buildWithBoth, compiler } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const TOTAL = `pub fn total(xs: [Int]) -> Int {
  let mut sum = 0;
  for i in 0..len(xs) { sum += xs[i]; }
  sum
}`;

function checksIn(source) {
  const lines = source.split("\n");
  const { checks, diagnostics } = compiler.checks(source);
  assert.deepEqual(diagnostics, []);
  return checks.map(({ kind, proved, span }) => {
    const text = lines[span.line - 1].slice(span.column - 1, span.endColumn - 1);
    return `${proved ? "proved" : "kept"} ${kind}: ${text}`;
  });
}

test("a loop over the indices of an array has no bounds check", () => {
  assert.doesNotMatch(compiler.emit("wat", TOTAL).text, /panic_index/);
  assert.match(compiler.emit("wat", TOTAL).text, /panic_overflow/);
  assert.match(compiler.emit("wat", TOTAL, { keepChecks: true }).text, /panic_index/);
});

test("the checks are listed in the order of the source", () => {
  assert.deepEqual(checksIn(TOTAL), ["kept overflow: sum += xs[i]", "proved bounds: xs[i]"]);
  const source = `pub fn f(xs: [Int], n: Int, d: Int) -> Int {
  if d <= 0 || n < 0 || n >= len(xs) { return xs[0] % d; }
  let shifted = |k: Int| k << n;
  shifted(xs[n] / d) ^ (n + 1)
}`;
  assert.deepEqual(checksIn(source), [
    "kept bounds: xs[0]",
    "kept division: xs[0] % d",
    "kept shift: k << n",
    "proved bounds: xs[n]",
    "proved division: xs[n] / d",
    "proved overflow: n + 1",
  ]);
});

test("a check is kept once the fact behind it has died", () => {
  const source = `pub fn f(start: [Int], i: Int) -> Int {
  let mut xs = start;
  if i < 0 || i >= len(xs) { return 0; }
  let before = xs[i];
  xs.pop();
  before ^ xs[i]
}`;
  assert.deepEqual(checksIn(source), ["proved bounds: xs[i]", "kept bounds: xs[i]"]);
});

test("the command line prints the same checks", () => {
  const { stdout, status } = affinescript(folderWith({ "main.affine": TOTAL }), ["emit", "checks", "main.affine"]);
  assert.equal(status, 0);
  assert.deepEqual(JSON.parse(stdout).checks, compiler.checks(TOTAL).checks);
});

test("a function with a type error has no checks listed", () => {
  const { checks, diagnostics } = compiler.checks(`fn bad(n: Int) -> Int = n + "";\n${TOTAL}`);
  assert.equal(diagnostics.length, 1);
  assert.deepEqual(new Set(checks.map(({ span }) => span.line)), new Set([4]));
});

const REFINED = `
  type Percent = Int where (self >= 0 && self <= 100)
  extern fn choose[T](unit: (), xs: [T]) -> Nat where (self < len(xs));
  extern fn odd_or_small() -> [Int where (self % 2 == 1 || !(self > 2))];
  pub fn at(_unit: (), xs: ref [Int], i: Nat where (i < len(xs))) -> Int = xs[i];
  pub fn count(rows: [[Percent] where (len(self) > 0)]) -> Int = len(rows);
  pub fn chosen(xs: [String]) -> String = xs[choose((), xs)];
  pub fn small(n: Int where (n > 9 || n * 2 == 8), _m: Int where (self < 9 && self * 2 < 9)) -> Int = n;
  pub fn first() -> Int = len(odd_or_small());`;

for (const [what, call, good, bad] of [
  ["an index", (exports, i) => exports.at(undefined, [5, 6], i), [0, 1], [-1, 2]],
  ["the left of `||`", (exports, n) => exports.small(n, 0), [4, 2n ** 62n], [5]],
  ["the left of `&&`", (exports, m) => exports.small(4, m), [4], [5, 2n ** 62n]],
  ["nested elements", (exports, rows) => exports.count(rows), [[], [[0], [100, 3]]], [[[1], [101]], [[-1]], [[1], []]]],
  ["the result of an import", (exports) => exports.chosen(["a", "b"]), [0, 1], [2, -1]],
  ["the elements of an import", (exports) => exports.first(), [[7, 2, -4]], [[1, 4]]],
]) {
  test(`a refinement on ${what} from the host is checked`, async () => {
    const wasm = buildWithBoth(REFINED, { debug: true });
    const attempt = async (value) => {
      const { exports } = await instantiate(wasm, { imports: { choose: () => value, odd_or_small: () => value } });
      return call(exports, value);
    };
    for (const value of good) await attempt(value);
    for (const value of bad) {
      await assert.rejects(
        attempt(value),
        (error) => error instanceof ProgramEnded && /the host gave/.test(error.message),
      );
    }
  });
}

test("the host cannot promise a size", () => {
  const { diagnostics } = compiler.check("extern fn zeros[n: Nat]() -> [Int] where (len(self) == n);");
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    ["E0305"],
  );
});
