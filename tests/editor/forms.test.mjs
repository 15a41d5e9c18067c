// Builds with forms, called through the library: the types and refinements that are hardest to read or to report.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadCompiler, run } from "affinescript-playground";

const compiler = await loadCompiler();

/** Calls the last function, and gives its texts, or "refused" and the number. */
async function call({ build, diagnostics }, lines = []) {
  assert.ok(build, JSON.stringify(diagnostics));
  const events = [];
  const stdin = `${[build.forms.functions.at(-1).index, ...lines].join("\n")}\n`;
  const { stderr } = await run(build.wasm, { stdin, onTrace: (event) => events.push(event) });
  assert.equal(events.length, 1, stderr);
  return events[0].event === "result" ? events[0].texts : ["refused", events[0].number];
}

const parameterOf = (source) => compiler.compileForms(source).build.forms.functions.at(-1).parameters.at(-1);

// The 77 that follows a refined value is its number.
for (const [parameters, good, bad, shown] of [
  ["x: Char where (self >= 'a')", [98, 77], [65, 77], "b"],
  ["x: Bool where (self == true)", [1, 77], [0, 77], "true"],
  ["x: String where (len(self) == 2)", [0, "é", 77], [0, "a", 77], "é"],
  ["p: ref (Int, [Int]), x: Int where (x == p.0 + len(p.1))", [2, 1, 9, 3, 77], [2, 1, 9, 4, 77], "3"],
  ["n: Int, x: [Int where (self < n)]", [5, 2, 1, 1, 4, 77], [5, 2, 1, 1, 5, 77], "[1, 4]"],
  ["x: Result[Nat, ()]", [0, 0, 77], [0, -1, 77], "Ok(0)"],
  ["x: Sized[2]", [0, 2, 5, 6, 77], [0, 1, 5, 77], "Sized { items: [5, 6] }"],
  ["x: Chain", [1, 1, 1, 1, 2, 77, 0], [1, 1, 1, 1, -2, 77, 0], "Link(1, Link(2, End))"],
]) {
  test(`a form for ${parameters} takes just what fits`, async () => {
    const built = compiler.compileForms(`struct Sized[n: Nat] { items: [Int] where (len(self) == n) }
enum Chain { End, Link(Nat, Chain) }
pub fn f(${parameters}) -> String = show(x);`);
    assert.deepEqual([await call(built, good), await call(built, bad)], [[shown], ["refused", 77]]);
  });
}

test("bounds come from plain comparisons, either way round", () => {
  for (const [type, bounds] of [
    ["Nat where (10 > self && self != 3)", ["0", "9"]],
    ["Int where (self > -5 && self >= -9 && self <= 2 * 4)", ["-4", "8"]],
    ["[Int] where (len(self) == 3)", ["3", "3"]],
    ["Int where (self < 0 || self > 5)", ["-9223372036854775808", "9223372036854775807"]],
  ]) {
    const { least, most } = parameterOf(`pub fn f(x: ${type}) {}`);
    assert.deepEqual([least, most], bounds, type);
  }
});

test("what a form must not make is opaque", () => {
  const types = "extern type Handle; type Vec[n: Nat] = | Nil : Vec[0] | Cons(Vec[n]) : Vec[n + 1]";
  for (const type of ["Handle", "Vec[2]", "Set[Int]", "Option[Int where (self < n)]", "(Int) -> Int / Pure"]) {
    assert.equal(parameterOf(`${types}\npub fn f(n: Int, x: ${type}) {}`).kind, "opaque", type);
  }
});

test("a type that holds ever larger instances of itself still has a form", async () => {
  const source =
    "enum Nest[T] { One(T), More(Nest[[T]], Nest[Option[T]]) }\npub fn f(x: Nest[Int]) -> Int = match x { One(n) => n, _ => 0 };";
  assert.deepEqual(await call(compiler.compileForms(source), [0, 7]), ["7"]);
});

test("a fragment is built with handlers, private items and any kind of value", async () => {
  const source = `effect Ask { fn ask() -> Int; }
const mut COUNT: Int = 5;
fn main() { println(try { 1 / COUNT } catch { _ => 0 }); }`;
  for (const [expression, shown] of [
    ["handle ask() + COUNT { ask() => resume(1) }", "6"],
    ["'\\n'", "'\\n'"],
    ["main()", "()"],
    ['"é"[0:1] ++ "!" // A comment may end it.', '"\uFFFD!"'],
  ]) {
    assert.deepEqual(await call(compiler.compileFragment(expression, source)), [shown], expression);
  }
});

test("a fragment whose linear value would be lost is an error", () => {
  const { build, diagnostics } = compiler.compileFragment("Ticket { id: 1 }", "@linear struct Ticket { id: Int }");
  assert.deepEqual([build, diagnostics.map(({ code }) => code)], [null, ["E0506"]]);
});
