// Completion and signature help, mostly on lines that are half written.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask } from "./marked.mjs";

const ITEMS = `use util;
struct Point { x: Int, y: Int }
enum Shape { Circle(Float), Rect(w: Float, h: Float) }
impl Point {
  fn origin() -> Point = Point { x: 0, y: 0 };
  /// Moves it.
  fn shift(ref self, by: Int, times: Int) -> Int = self.x + by * times;
}
trait Named { fn name(ref self) -> String; }
impl Named for Shape { fn name(ref self) -> String = "shape"; }
effect Log { fn log(text: String); }
fn norm(p: Point) -> Int = p.x;
`;
const UTIL = "pub fn shared(n: Int) {} fn hidden() {} pub struct Box { n: Int }";
const program = (rest) => ({ "main.affine": ITEMS + rest, "util.affine": UTIL, "extra.affine": "" });
const inBody = (line) => `fn f(p: Point, s: Shape) {\n  let text = "a";\n  ${line}\n  let later = 1;\n}\nfn g() {}\n`;

// Each has the names that must be offered, and after `-` those that must not.
const COMPLETIONS = [
  [inBody("‸"), "p s text norm g Point Circle println util math canvas let match -later -x -shared -hidden"],
  [inBody("te‸"), "text"],
  [inBody("let n = 1 + ‸"), "text -n"],
  [inBody("{ let inner = 1; } [1].map(|item| ‸"), "item -inner"],
  [inBody("p.‸"), "x y shift norm show -origin -name -text -println -split -let"],
  [inBody("p.sh‸"), "shift"],
  [inBody("p.‸x;"), "x y"],
  [inBody("s.‸"), "name -norm -x"],
  [inBody("text.‸"), "split len trim -abs -push"],
  [inBody("[1].‸"), "push map sort len -split"],
  [inBody("Some(1).‸"), "unwrap_or map -map_err"],
  [inBody("(1, 2).‸"), "0 1 -2"],
  [inBody("let m: Map[Int, Int] = Map::new(); m.‸"), "insert get -_entries -new"],
  [inBody("let n = norm(Point::origin()).‸"), "abs gcd -x"],
  [inBody("print(norm(p) + p.‸"), "x"],
  [inBody("print(p.‸ text);"), "x"],
  [inBody('print("at ${p.‸}");'), "x"],
  [inBody("if p.‸"), "x"],
  [inBody("if norm(p.‸ > 1 {\n  }"), "x"],
  [inBody("for c in text.‸"), "chars"],
  [inBody("match p.‸"), "x"],
  [inBody("match s {\n    Circle(r) => r.‸\n    Rect(w, h) => w,\n  }"), "sqrt"],
  [inBody("match s {\n    Shape::‸\n  }"), "Circle Rect"],
  [inBody("match s {\n    Circle(_) => 1,\n    ‸\n  }"), "Rect -text -norm"],
  [inBody("Shape::‸"), "Circle Rect name -origin"],
  [inBody("Point::‸"), "origin shift -x"],
  [inBody("Map::‸"), "new"],
  [inBody("Log.‸"), "log"],
  [inBody("util::‸"), "shared Box -hidden -norm"],
  [inBody("util.‸"), "shared"],
  [inBody("math::‸"), "gcd PI -println"],
  [inBody("Point { x: 1, ‸ };"), "y -text"],
  [inBody("let Point { ‸ } = p;"), "x y"],
  [inBody("let n: ‸"), "Int Point Option -text -norm -let"],
  [inBody("let ‸"), "-text -Point"],
  [inBody("missing.‸"), "-len -show"],
  ["fn f(p: Point) {\n  if true {\n    p.‸", "x"],
  ["fn f[T: Named](item: T) { item.‸ }", "name -norm"],
  ["fn f[T](item: ‸", "T Int -norm"],
  ["fn f() / ‸ {}", "IO Log"],
  ["fn ‸", "-norm"],
  ["let top = 1;\nfn f() { ‸ }", "f -top"],
  ["let top = Point::origin();\ntop.‸", "x"],
  ["str‸", "struct"],
  ["use ‸", "util extra math canvas -main -norm"],
  ["use math::{gcd, ‸", "lcm -println"],
  ["use util::‸", "shared -hidden"],
];

for (const [source, expected] of COMPLETIONS) {
  test(`completion: ${source.match(/.*‸.*/)[0].trim()}`, () => {
    const names = ask("completions", program(source)).items.map((item) => item.name);
    assert.equal(new Set(names).size, names.length);
    const wrong = expected.split(" ").filter((word) => names.includes(word.replace("-", "")) === word.startsWith("-"));
    assert.deepEqual(wrong, [], `offered ${names.join(" ")}`);
  });
}

test("an item has its type and its comment, and replaces the word", () => {
  const { items, span } = ask("completions", program(inBody('"😀"; p.sh‸i')));
  assert.deepEqual(
    items.find((item) => item.name === "shift"),
    {
      name: "shift",
      kind: "method",
      signature: "fn shift(ref self, by: Int, times: Int) -> Int / Pure",
      documentation: "Moves it.",
    },
  );
  assert.equal(items.find((item) => item.name === "x").signature, "x: Int");
  assert.deepEqual([span.column, span.endColumn], [10, 13]);
});

test("nothing is completed in a comment or a literal", () => {
  for (const source of ["// a.‸", "1; /* /* */ ‸ */", '"a.‸";', "12‸"]) assert.equal(ask("completions", source), null);
  assert.ok(ask("completions", "/* // */ ‸"));
});

const SIGNATURES = [
  ["norm(‸", "p: Point"],
  ["p.shift(‸);", "by: Int"],
  ["p.shift(1, ‸", "times: Int"],
  ["p.shift(norm(p), 2 + ‸", "times: Int"],
  ["p.shift(norm(‸), 2);", "p: Point"],
  ["p.shift([1, 2‸][0], 2);", "by: Int"],
  ["Point::shift(p, ‸", "by: Int"],
  ["if p.shift(1,\n    ‸", "times: Int"],
  ["Rect(1.0, ‸", "h: Float"],
  ["util::shared(‸", "n: Int"],
  ["norm(Point { x: 1, y: ‸", "p: Point"],
  ["let h = |a: Int, b: Char| a; h(1, ‸", "Char"],
  ["norm(p)‸", undefined],
  ["norm(p); (‸", undefined],
  ["missing(‸", undefined],
];

for (const [line, expected] of SIGNATURES) {
  test(`signature: ${line}`, () => {
    const found = ask("signature", program(inBody(line)));
    assert.equal(found?.parameters[found.active], expected);
    for (const parameter of found?.parameters ?? []) assert.ok(found.signature.includes(parameter));
  });
}

test("the commas between a lambda's bars are not its call's", () => {
  assert.equal(ask("signature", "fold([1], 0, |a, b| a + ‸").active, 2);
});
