// The type and the effects of an expression in a context.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compiler, outputOf, where } from "./marked.mjs";

const sources = {
  "main.affine": `use util;
effect Log { fn log(text: String); }
@linear struct Ticket { id: Int }
struct Point { x: Int, y: Int }
fn f(unused: Int) -> Ticket = Ticket { id: 1 };
let top = 1;
print(top) // no line end follows`,
  "util.affine": "pub fn half(n: Int where (self > 0)) -> Int = n / 2; fn hidden() {}",
};
const variables = { n: "Int", big: "Int where (self > 9)", xs: "mut [Float]", p: "ref Point", ticket: "Ticket" };
const check = (expression) => compiler.checkFragment(expression, { variables, sources });
const summary = ({ code, span }) => `${code} ${where(span)}`;

const SOUND = [
  ["n + 1", "Int", "Pure"],
  ["(p.x, xs[0]) // why", "(Int, Float)", "Pure"],
  ["xs.push(1.5)", "()", "Pure"],
  ["println(n)", "()", "IO"],
  ['log("a"); read_line()', "Result[String, String]", "IO + Log"],
  ['handle { log("a"); n } { log(_) => resume(()) }', "Int", "Pure"],
  ["|x| println(x + n)", "(Int) -> () / IO", "Pure"],
  ["let m = n;\n[m]", "[Int]", "Pure"],
  ["util::half(big)", "Int", "Pure"],
  ["f(1)", "Ticket", "Pure"],
  ["ticket", "Ticket", "Pure"],
  ["", "()", "Pure"],
];

for (const [expression, type, effects] of SOUND) {
  test(`fragment: ${expression}`, () => assert.deepEqual(check(expression), { type, effects, diagnostics: [] }));
}

const FAULTY = [
  ['"😀" ++ missing', "E0201 <fragment>:1:8"],
  ["let m = 1;\nm + true", "E0301 <fragment>:2:5"],
  ["n +", "E0101 <fragment>:1:3"],
  ["1 }; } fn g() { { 2", "E0101 <fragment>:1:1"],
  ["1 /* open", "E0002 <fragment>:1:3"],
  ["fn g() {}", "E0103 <fragment>:1:1"],
  ["top", "E0201 <fragment>:1:1"],
  ["util::hidden()", "E0205 <fragment>:1:7"],
  ["util::half(n)", "E0305 <fragment>:1:12"],
  ["n = 2", "E0502 <fragment>:1:1"],
  ["(ticket, ticket)", "E0506 <fragment>:1:10"],
];

for (const [expression, expected] of FAULTY) {
  test(`faulty fragment: ${expression}`, () => {
    const { type, effects, diagnostics } = check(expression);
    assert.deepEqual([type, effects, summary(diagnostics[0])], [null, null, expected]);
  });
}

test("a fragment needs no context, and a warning does not hide its type", () => {
  const { type, diagnostics } = compiler.checkFragment("let idle = 1; 2.5");
  assert.deepEqual([type, diagnostics.map(summary)], ["Float", ["W0001 <fragment>:1:5"]]);
});

test("labels and rendered diagnostics show the fragment and the variables as they were given", () => {
  const [{ labels }] = check("n = 2").diagnostics;
  assert.deepEqual(
    labels.map(({ span }) => where(span)),
    ["<variables>:1:1"],
  );
  assert.match(compiler.renderDiagnostics(), /1 \| n = 2\n.*1 \| n: Int,\n/s);
});

test("a fault in the context is reported where it is", () => {
  const first = (context) => summary(compiler.checkFragment("1", context).diagnostics[0]);
  assert.equal(first({ variables: { a: "Int", b: "Missing" } }), "E0202 <variables>:2:4");
  assert.match(first({ variables: { "not a name": "Int" } }), /^E0101 <variables>:1:/);
  assert.match(first({ variables: { a: "Int) {} fn g(b: Int" } }), /^E0101 <variables>:1:/);
  assert.equal(first({ sources: "fn g() {" }), "E0102 main.affine:1:8");
  assert.equal(first({ sources: "\nfn g() -> Int = true;" }), "E0301 main.affine:2:17");
  assert.throws(() => compiler.checkFragment("1", { variables: { a: 1 } }), TypeError);
  assert.throws(() => compiler.checkFragment(1), TypeError);
});

test("a fragment leaves no trace in the next build", async () => {
  check("missing");
  assert.equal(await outputOf(sources), "1");
  assert.equal(check("n").type, "Int");
});
