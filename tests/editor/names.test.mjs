// Hover, definition, references, symbols and hints, through the library.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LanguageService, workspaceOf } from "affinescript-playground";
import { ask, compiler, open, where } from "./marked.mjs";

const SHAPES = `// Things with corners.

/// A place.
pub struct Point {
  /// Across.
  x: Int,
  y: Int,
}
pub type Shape =
  /// Round.
  | Circle(radius: Float)
  | Square(Float)
pub trait Area {
  type Unit;
  /// How much it covers.
  fn area(ref self, scale: Int) -> Int;
}
impl Area for Point { type Unit = Int; fn area(ref self, scale: Int) -> Int = self.x * scale; }
impl Point {
  /// Where the axes meet.
  ///
  /// Both are zero.
  pub fn origin() -> Point = Point { x: 0, y: 0 };
}
pub effect Log { fn log(text: String); }
pub const SIDES: Int = 4;
`;
const withShapes = (main) => ({ "main.affine": `use shapes::*;\n${main}`, "shapes.affine": SHAPES });

const HOVERS = [
  ["let n = 1; ‸n;", "n: Int"],
  ["let mut n‸ = [];\nn.push(1.5);", "mut n: [Float]"],
  ["fn f(mut xs: [Int]) { x‸s.push(1); }", "mut xs: [Int]"],
  ["fn f(o: ref Option[[Int]]) { match o { Some(‸xs) => (), None => () } }", "xs: ref [Int]"],
  ["let f = |x| println(x + 1); ‸f(1);", "f: (Int) -> () / IO"],
  ["fn f(i: Nat, j: Int where (j < ‸i)) {}", "i: Nat"],
  ["trait T { fn f(‸n: Int); }", "n: Int"],
  ["fn f[T: Ord](x: ‸T) {}", "T: Ord"],
  ["fn ‸f(n: Int) -> Int = n;", "fn f(n: Int) -> Int / Pure"],
  [
    'fn f[T](\n  n: T, // why\n) where T: Eq { log("a"); print(n); }\nfn g() = ‸f(1);',
    "fn f[T](n: T) / IO + Log where T: Eq",
  ],
  ["‸println(1);", "fn println[T: Show](value: ref T) / IO", "Writes a value and a line end to standard output."],
  ["let p = Point::origin(); p.‸x;", "x: Int", "Across."],
  ["Point { ‸x: 1, y: 2 };", "x: Int", "Across."],
  ["let r = #{ a: [1] }; r.‸a;", "a: [Int]"],
  ["type R = { ‸a: Char }", "a: Char"],
  ["Point::‸origin();", "fn origin() -> Point / Pure", "Where the axes meet.\n\nBoth are zero."],
  ["Point.‸origin();", "fn origin() -> Point / Pure", "Where the axes meet.\n\nBoth are zero."],
  ["‸Point::origin();", "struct Point { x: Int, y: Int }", "A place."],
  ["Point::origin().‸area(2);", "fn area(ref self, scale: Int) -> Int", "How much it covers."],
  ["fn f(s: Shape) = match s { ‸Circle(_) => (), _ => () };", "Shape::Circle(radius: Float)", "Round."],
  ['handle log("a") { ‸log(t) => resume(()) }', "fn log(text: String) / Log"],
  ["fn f() / ‸Log {}", "effect Log { fn log(text: String); }"],
  ["fn f[T: Area](x: T::‸Unit) {}", "type Unit"],
  ["‸SIDES;", "const SIDES: Int = 4"],
  ["fn f(n: ‸Int) {}", "type Int"],
  ["use ‸shapes as s;", "module shapes", "Things with corners."],
  ["fn f() { let n = 1; wrong(‸n +; }", "n: Int"],
  ["fn f() {\n  let n = 'c';\n  if true {\n    print(‸n\n\nfn g() {}", "n: Char"],
  ['let s = "😀漢字"; let 名前 = 1; ‸名前;', "名前: Int"],
  ["/// One.\r\n/// Two.\r\nconst N: Int = 1;\r\n‸N;", "const N: Int = 1", "One.\nTwo."],
];

for (const [source, signature, documentation = ""] of HOVERS) {
  test(`hover: ${source}`, () => {
    const found = ask("hover", withShapes(source));
    assert.deepEqual([found?.signature, found?.documentation], [signature, documentation]);
  });
}

test("hover knows the library's modules, types and methods", () => {
  assert.equal(ask("hover", "‸math::gcd(4, 6);").signature, "module math");
  assert.match(ask("hover", "math::‸gcd(4, 6);").documentation, /divisor/);
  assert.match(ask("hover", '"a,b".‸split(",");').signature, /^fn split\(/);
  assert.match(ask("hover", "fn f(m: ‸Map[Int, Int]) {}").signature, /Map\[K/);
});

test("there is no hover away from a known name", () => {
  for (const source of ["‸", "let n = ‸1;", "// ‸println", '"‸println";', "‸missing;", "let n = 1;‸ n;"]) {
    assert.equal(ask("hover", source), null, source);
  }
  assert.equal(open("").service.hover({ file: "absent.affine", line: 1, column: 1 }), null);
  assert.equal(open("1;").service.hover({ file: "main.affine", line: 90, column: 90 }), null);
});

const DEFINITIONS = [
  ["let n = 1; let n = n + 1; ‸n;", "main.affine:2:16"],
  ["let n = 1; let n = ‸n + 1;", "main.affine:2:5"],
  ["for n in [1] { for n in [‸n] {} }", "main.affine:2:5"],
  ["let n = 1; fn f() = ‸n;", null],
  ["match (1, 2) { (n, 0) | (0, ‸n) => n, _ => 0 }", "main.affine:2:17"],
  ["Point::origin().‸y;", "shapes.affine:7:3"],
  ["Point::origin().‸area(1);", "shapes.affine:16:6"],
  ["‸Square(1.0);", "shapes.affine:12:5"],
  ["use ‸shapes;", "shapes.affine:1:1"],
  ["type A = { n: Char } type B = { n: Int } fn f(b: B) -> Int = b.‸n;", "main.affine:2:33"],
  ["enum A { X } enum B { X } let b: B = ‸X;", "main.affine:2:23"],
  ["‸println(1);", null],
];

for (const [source, expected] of DEFINITIONS) {
  test(`definition: ${source}`, () => {
    const span = ask("definition", withShapes(source));
    assert.equal(span && where(span), expected);
  });
}

test("references are found in every program that has the declaration", () => {
  const found = ask("references", {
    "main.affine": "use util::{twice as double};\n‸double(1);",
    "other.affine": "use util;\nutil.twice(2); fn twice() {}",
    "apart.affine": "fn twice() {} twice();",
    "util.affine": "pub fn twice(n: Int) -> Int = n * 2;",
  });
  assert.deepEqual(
    found.map(({ span, isDeclaration }) => where(span) + (isDeclaration ? "!" : "")),
    ["main.affine:1:12", "main.affine:1:21", "main.affine:2:1", "other.affine:2:6", "util.affine:1:8!"],
  );
});

test("a file in a folder is checked as part of the program that imports it", () => {
  const { service, place } = open({
    "main.affine": "use parts::inner;\ninner::f();",
    "parts/inner.affine": "use util;\npub fn f() = util::‸g();",
    "util.affine": "pub fn g() {}",
  });
  assert.deepEqual(service.diagnostics(place.file), []);
  assert.equal(where(service.definition(place)), "util.affine:1:8");
});

test("symbols are the items, with their members, even beside a broken one", () => {
  const outline = (entries) =>
    entries
      .map(({ name, kind, children }) => `${kind} ${name}${children.length ? `(${outline(children)})` : ""}`)
      .join();
  assert.equal(
    outline(open(`${SHAPES}struct 1 {}\nfn open() {\n  print(\n`).service.symbols("main.affine")),
    "struct Point(field x,field y),enum Shape(constructor Circle,constructor Square),trait Area(alias Unit,method area)," +
      "impl impl Area for Point(alias Unit,method area),impl impl Point(method origin),effect Log(method log)," +
      "constant SIDES,function open",
  );
});

test("hints give the types and effects that are not written", () => {
  const { service } = open(`effect Ask { fn ask() -> Int; }
fn loud() -> Int { let n = ask(); let m: Int = n; print(m); let wrong = missing; n }
fn pure() { let mut xs = []; xs.push('a'); }
fn written() / IO { print(1); }`);
  assert.deepEqual(
    service.hints("main.affine").map(({ span, text }) => `${span.line}:${span.column}${text}`),
    ["2:17/ Ask + IO", "2:25: Int", "3:23: [Char]"],
  );
});

// The spare functions give the loop's variable another number each time, and so another place in a hash table.
test("a variable is still found after another has left scope", () => {
  for (let count = 1; count <= 100; count++) {
    const spare = Array.from({ length: count }, (_, i) => `fn _spare${i + 1}() {}`).join(" ");
    const source = `fn kept() {} ${spare}\nfn f(_first: Int) -> Int { let kept = 1; for _spare${count} in 0..2 {}\nkept }`;
    const service = new LanguageService(compiler, workspaceOf({ "main.affine": source }));
    assert.equal(service.references({ file: "main.affine", line: 2, column: 33 }).length, 2);
  }
});
