// What a program's output cannot show of compile-time evaluation: that it happens, and that it follows edits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";

test("a constant that calls a total function leaves only its value in the program", () => {
  const program = (value) => ({
    "main.affine": `
      total fn triangle(n: Int) -> Int { let mut count = 0; for i in 1..=n { count += i; } count }
      total fn line() -> String = "sum = \${triangle(100)}";
      const LINE: String = ${value};
      fn main() { println(LINE); }`,
  });
  assert.deepEqual(build(program("line()")), build(program('"sum = 5050"')));
});

test("a range pattern follows a computed constant of another module", async () => {
  const main = `use limits; println(match 5 { 0..=limits::LAST => "inside", _ => "outside" });`;
  for (const [side, stdout] of [
    [2, "outside\n"],
    [3, "inside\n"],
  ]) {
    const limits = `total fn square(n: Int) -> Int = n * n; pub const LAST: Int = square(${side});`;
    assert.equal((await execute(build({ "main.affine": main, "limits.affine": limits }))).stdout, stdout);
  }
});
