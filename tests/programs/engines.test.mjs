// What the compiler leaves out of its modules, because an engine that it supports gets it wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build, compiler } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";

const MANY_RESULTS = `
fn rotated(n: Int, a: String, b: String, c: Bool) -> (Int, String, String, Bool) {
  if n == 0 { return (0, a, b, c); }
  let (depth, first, second, truth) = rotated(n - 1, b, a, !c);
  (depth + 1, first, second, truth)
}

fn main() {
  let call = rotated;
  println((rotated(3, "a", "b", true), call(2, "c", "d", true)));
}`;

// Node 20 traps on such a result only while one function is optimised and another is not, which a test cannot arrange.
test("no result that travels on the machine's stack is an i32", async () => {
  const lists = Array.from(compiler.emit("wat", MANY_RESULTS).text.matchAll(/\(result ([^)]+)\)/g));
  const stacked = lists.flatMap(([, types]) => types.split(" ").slice(2));
  assert.deepEqual(new Set(stacked), new Set(["i64"]));
  const { stdout } = await execute(build(MANY_RESULTS));
  assert.equal(stdout, '((3, "b", "a", false), (2, "c", "d", true))\n');
});
