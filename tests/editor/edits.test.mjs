// Renames and quick fixes, applied and compiled.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { applyEdits, ask, build, compiler, open, outputOf } from "./marked.mjs";

function renamed(marked, name) {
  const { service, files, place } = open(marked);
  const answer = service.rename(place, name);
  assert.ok(answer?.edits, answer?.refusal);
  return { files, edited: applyEdits(files, answer.edits) };
}

// Each is given with `old` where the name changes.
const RENAMES = [
  "let ‸old = 1; let f = |n| n + old; { let keep = old; print(keep); } print(f(old));",
  'let ‸old = 2; print("😀 ${old} 漢 ${old}");',
  "fn ‸old(n: Int) -> Int = if n == 0 { 0 } else { old(n - 1) }; print(old(2) + 3.old() + [1].map(old)[0]);",
  "fn f(‸old: Int, n: Int where (n < old)) -> Int where (self == old) = old; print(f(2, 1));",
  "fn f(n: {‸old: Int where old > 0}) -> Int = n; print(f(2));",
  "struct S { ‸old: Int where (old > 0) } let s = S { old: 1 }; let S { old: n } = s; print(s.old + n);",
  "let r = #{ ‸old: 1, b: 2 }; let other = #{ fresh: 1 }; print((r \\ old).b + r.old + other.fresh);",
  "fn f(r: {old: Int, ..rest}) -> Int = r.‸old; print(f(#{ old: 1, b: 2 }));",
  "match (1, 0) { (‸old, 0) | (0, old) => print(old), _ => () }",
  "let mut o = Some(1); match &mut o { Some(‸old) => { *old += 1; } None => () } print(o);",
  "trait T { fn old(self) -> Int; } impl T for Int { fn ‸old(self) -> Int = 1; } print(2.old() + T::old(3));",
  "effect E { fn ‸old() -> Int; } print(handle old() + E.old() { old() => resume(1) });",
  "fn f[‸old](x: old) -> [old] { let y: old = x; [y] } print(f(1));",
  "fn f(g: () -> Int / ‸old) -> Int / old = g(); print(f(|| 1));",
  "const ‸old: Int = 2; type V[n: Nat] = | V(Int) fn f(v: V[old], n: Int where (n < old)) {} print(old);",
  "use math::{gcd as ‸old}; print(old(4, 6));",
  "use math as old; print(‸old::gcd(4, 6) + old.lcm(2, 3));",
  "type ‸Old = | A(Old) | B\nimpl Old { fn new() -> Old = Old::B; } let _x: Old = Old.new(); print(1);",
  "enum E { ‸Old(Int), B } enum F { C } print(match E::Old(1) { Old(n) => n, B => 0 });",
  "trait T { type ‸Old; fn f(self) -> Self::Old; } impl T for Int { type Old = Int; fn f(self) -> Old = 1; }" +
    "fn g[A: T](a: A) -> A::Old = a.f(); print(g(1));",
];

for (const source of RENAMES) {
  test(`rename: ${source}`, async () => {
    const [old, name] = source.includes("Old") ? [/Old/g, "Fresh"] : [/\bold\b/g, "fresh"];
    const { files, edited } = renamed(source, name);
    assert.equal(edited["main.affine"], files["main.affine"].replace(old, name));
    assert.equal(await outputOf(edited), await outputOf(files));
  });
}

test("a shorthand field is written out", () => {
  const source = (mark) =>
    `struct S { ${mark}x: Int }\nlet ${mark ? "" : "‸"}x = 1; let S { mut x } = S { x }; x += 1;`;
  const lastLine = (marked) => renamed(marked, "y").edited["main.affine"].split("\n")[1];
  assert.equal(lastLine(source("")), "let y = 1; let S { mut x } = S { x: y }; x += 1;");
  assert.equal(lastLine(source("‸")), "let x = 1; let S { y: mut x } = S { y: x }; x += 1;");
  assert.equal(lastLine("\nlet { mut x } = #{ x: 1 }; ‸x += 1;"), "let { x: mut y } = #{ x: 1 }; y += 1;");
});

test("a rename reaches every program that has the declaration, and leaves aliases alone", async () => {
  const { files, edited } = renamed(
    {
      "main.affine": "\uFEFFuse util::{old};\r\nuse parts::inner;\r\nprint(‸old(1) + inner::f());\r\n",
      "parts/inner.affine": "use util::{old as other};\npub fn f() -> Int = other(2);",
      "second.affine": "use util::old;\nuse util;\nprint(old(1) + util.old(2));",
      "util.affine": "pub fn old(n: Int) -> Int = n * 2;",
    },
    "fresh",
  );
  for (const file of Object.keys(files)) assert.equal(edited[file], files[file].replaceAll("old", "fresh"));
  assert.equal(await outputOf(edited), "6");
});

test("a rename works beside errors, and inside them", () => {
  const { edited } = renamed("fn f() {\n  let ‸n = 1;\n  missing(n);\n  n + ;\n  print(n\n}", "m");
  assert.equal(edited["main.affine"], "fn f() {\n  let m = 1;\n  missing(m);\n  m + ;\n  print(m\n}");
});

const REFUSALS = [
  ...["", "1a", "a b", "a\0b", " a", "a//", "let", "_", "self"].map((name) => [
    "let ‸n = 1;",
    name,
    /cannot be a name/,
  ]),
  ["fn ‸f() {}", "main", /cannot be a name/],
  ["let ‸n = 1;", "Big", /error/],
  ["enum E { ‸A, B } fn f(e: E) -> Int = match e { A => 1, _ => 2 };", "a", /hide/],
  ["fn ‸f() {} fn g() {}", "g", /declared twice/],
  ["struct S { ‸a: Int, b: Int }", "b", /twice/],
  ["let base = #{ b: 1 }; print(#{ ‸a: 2, ..base });", "b", /hide/],
  ["let ‸a = 1; let b = 2; print(a + b);", "b", /hide/],
  ["let a = 1; print([2].map(|‸b| a));", "a", /hide/],
  ["fn ‸f(a: Int, b: Int) -> Int = a; print(min(2, 1));", "min", /hide/],
  ["struct S { ‸a: Int } fn f(r: {a: Int, ..r}) {} f(S { a: 1 });", "b", /error/],
  ["struct S { ‸a: Int }\nfn f() { missing.a; }", "b", /main.affine:2/],
  ["‸println(1);", "say", /standard library/],
  ['struct S {} impl Show for S { fn ‸show(ref self) -> String = ""; }', "text", /standard library/],
  ["fn ‸main() {}", "start", /fixed meaning/],
  ["extern fn ‸alert();", "warn", /host/],
  [{ "main.affine": "use ‸util;", "util.affine": "" }, "other", /module/],
  [{ "a.affine": "pub fn ‸f() {}", "b.affine": "use a::*; fn g() {} f();" }, "g", /hide/],
];

for (const [source, name, reason] of REFUSALS) {
  test(`no rename to ${JSON.stringify(name)}: ${JSON.stringify(source)}`, () => {
    assert.match(ask("rename", source, name).refusal ?? "", reason);
  });
}

test("preparing a rename gives the name, or the reason against it", () => {
  assert.equal(ask("prepareRename", "let na‸me = 1;").span.endColumn, 9);
  assert.match(ask("prepareRename", "‸Some(1);").refusal, /standard library/);
  assert.equal(ask("prepareRename", "‸1;"), null);
});

// A mention that was missed would leave an unknown name, and so a refusal.
test("the items of the examples can be renamed", () => {
  for (const file of readdirSync("examples").filter((name) => name.endsWith(".affine"))) {
    const { service } = open(readFileSync(`examples/${file}`, "utf8"));
    for (const { name, kind, span } of service.symbols("main.affine").flatMap((item) => [item, ...item.children])) {
      if (kind === "impl" || service.prepareRename(span).refusal) continue;
      const { refusal } = service.rename(span, `${name}_2`);
      assert.ok(!refusal || kind === "field", `${file}: ${name}: ${refusal}`);
    }
  }
});

function fixed(marked, choice = 0) {
  const { service, files, place } = open(marked);
  assert.equal(compiler.compile(files).wasm, null);
  const fix = service.fixes(place.file, place.line)[choice];
  assert.ok(fix, compiler.renderDiagnostics());
  return applyEdits(files, fix.edits);
}

const SHAPE = "enum S { A, B(Int), C(Int, Bool) }\n";
const OTHERS = {
  "shapes.affine": "pub enum Shape { Dot, Line } pub fn make() -> Shape = Dot; fn secret() {}",
  "deep/logs.affine": "pub effect Log { fn log(); } pub fn noisy() = log();",
};

// What the fix adds stands between `«` and `»`, and what it removes between `‹` and `›`.
const FIXES = [
  `${SHAPE}fn f(s: S) -> Int {\n  ‸match s {\n    A => 1«,» // one«\n    B(_) => ?,\n    C(_, _) => ?,»\n  }\n}`,
  `${SHAPE}fn f(s: S) -> Int = ‸match s { C(_, true) => 1, A if false => 2«, A => ?, C(_, false) => ?, B(_) => ?» };`,
  "fn f(b: Bool) {\r\n  ‸match b {\r\n    true => {}«\r\n    false => ?,»\r\n  }\r\n}",
  "fn f(n: Int, b: Bool) -> Int = ‸match (n, b) { (0, true) => 1«, (0, false) => ?, (_, _) => ?» };",
  'fn f(s: String) -> Int = ‸match s { "a" => 1«, _ => ?» };',
  "fn f(xs: ref [Option[Int]]) -> Int = ‸match xs { [] => 0, [Some(n)] => n, [_, _, ..] => 2«, [None] => ?» };",
  "type E[T] = | I : E[Int] | J : E[Int] | B : E[Bool]\nfn f(e: E[Int]) -> Int = ‸match e { I => 1«, J => ?» };",
  "use shapes;\n«use shapes::{Shape};\n»print(‸match shapes::make() { shapes::Dot => 1«, Line => ?» });",
  "// Title\n\n«use math::{gcd};\n»print(‸gcd(4, 6));",
  "«use canvas::{rgb};\n»print(‸rgb(1, 2, 3));",
  "«use json::{Json};\n»/// Doc\nfn f(_j: ‸Json) {}",
  "use math; // why\n«use shapes::{make};\n»print(‸make());",
  "«use shapes::{Dot};\n»print(‸Dot);",
  "«use shapes::{Shape};\n»print(‸Shape::Dot);",
  "«use shapes;\n»print(‸shapes::make());",
  "«use deep::logs;\n»fn f() = ‸logs.noisy();",
  "«use deep::logs::{Log};\n»fn f() / ‸Log {}",
  "let «mut »n = 1; ‸n += 1;",
  "let (a, «mut »xs) = (1, [2]); ‸xs.push(a);",
  "let { «mut »x } = #{ x: 1 }; ‸x = 2;",
  "fn f(n: Int) -> Int {\n  «let mut n = n;\n  »‸n += 1;\n  n\n}\nprint(f(1));",
  "fn f(xs: ‹ref ›«mut »[Int]) { ‸xs.push(1); }",
  "struct S { n: Int } impl S { fn f(‹ref ›«mut »self) { ‸self.n = 1; } }",
  "fn f() / ‹Pure›«IO» { ‸print(1); }",
  "effect A { fn a(); } effect B[T] { fn b(x: T); }\nfn f() / «A + B[Int] + »IO { ‸a(); b(1); }",
  "fn f() -{«IO»}-> () { ‸print(1); }",
  "use deep::logs;\n«use deep::logs::{Log};\n»fn f() / {«Log + »IO} { ‸logs::noisy(); }",
];

for (const source of FIXES) {
  test(`fix: ${source}`, () => {
    const edited = fixed({ "main.affine": source.replace(/«[^»]*»|[‹›]/g, ""), ...OTHERS });
    assert.equal(edited["main.affine"], source.replace(/‹[^›]*›|[«»‸]/g, ""));
    build(edited);
  });
}

test("a parameter can also be taken as `mut`", () => {
  assert.equal(fixed("fn f(n: Int) { ‸n = 1; }", 1)["main.affine"], "fn f(mut n: Int) { n = 1; }");
});

test("no fix is offered that could not work", () => {
  const sources = [
    { "main.affine": "‸secret();", ...OTHERS },
    { "main.affine": "use util; pub fn back() {}", "util.affine": "fn f() = ‸back();" },
    "let n = 1; let f = || { ‸n = 2; };",
    "let n = 1;\nn = 2;\n‸print(n);",
  ];
  for (const source of sources) {
    const { service, place } = open(source);
    assert.deepEqual(service.fixes(place.file, place.line), []);
  }
});
