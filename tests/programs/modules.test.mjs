// Programs of several files, through both compilers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertSameBytes, build, compiler } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const GEOMETRY = `
  module Geometry;
  pub struct Point { x: Int, y: Int }
  pub enum Shape { Dot(Point), Square(Int) }
  pub type Pair[T] = (T, T);
  pub const SIDES: Int = 2 * 2;
  pub const ORIGIN: Point = Point { x: 0, y: 0 };
  pub const mut CALLS: Int = 0;
  pub trait Area { fn area(self) -> Int; }
  impl Area for Shape { fn area(self) -> Int = match self { Dot(_) => 0, Square(side) => square(side) }; }
  impl Point { pub fn new(x: Int, y: Int) -> Self = Self { x, y }; fn secret(self) -> Int = 7; }
  pub fn twice[T](value: T) -> Pair[T] = (value, value);
  pub fn divide(a: Int, b: Int) -> Int = a / b;
  fn square(n: Int) -> Int = n * n;`;

const LIBRARIES = {
  "geometry.affine": GEOMETRY,
  "text/case.affine": `use text::inner; pub fn shout(s: String) -> String = inner::mark(to_uppercase(s));`,
  "text/inner.affine": `pub(super) fn mark(s: String) -> String = s ++ "!"; pub(crate) fn twice(n: Int) -> Int = 2 * n;`,
};

async function outcomeOf(main, others = LIBRARIES) {
  const files = { "main.affine": main, ...others };
  const folder = folderWith(files);
  const native = affinescript(folder, ["build", "main.affine", "-o", "out.wasm", "--debug"]);
  assert.deepEqual({ status: native.status, stderr: native.stderr }, { status: 0, stderr: "" });
  const wasm = build(files, { debug: true });
  assertSameBytes(wasm, readFileSync(join(folder, "out.wasm")), "the two compilers give different bytes");
  return execute(wasm);
}

/** Each as "CODE FILE:LINE", and their messages. */
function diagnose(main, others = LIBRARIES) {
  const files = { "main.affine": main, ...others };
  const { diagnostics } = JSON.parse(affinescript(folderWith(files), ["check", "main.affine", "--json"]).stdout);
  assert.deepEqual(compiler.check(files).diagnostics, diagnostics);
  return {
    found: diagnostics.map(({ code, span }) => `${code} ${span.file}:${span.line}`),
    text: diagnostics.map(({ message, help }) => `${message} ${help}`).join("\n"),
  };
}

test("a function of another module that copies its `T` is refused at the call that gives it a resource", () => {
  const { found, text } = diagnose("use geometry; type File = own { fd: Int }\ngeometry::twice(File { fd: 1 }).0.fd");
  assert.deepEqual(found, ["E0501 main.affine:2"]);
  assert.match(text, /`twice` cannot be used with `File`/);
});

for (const [name, main, stdout] of [
  ["a module by name", "use geometry; println((geometry::twice(1), geometry.SIDES));", "((1, 1), 4)"],
  ["a module under another name", "use geometry as g; println(g.twice(g::ORIGIN.x).1);", "0"],
  ["chosen items", "use geometry::{twice as both, SIDES}; println(both(SIDES));", "(4, 4)"],
  ["one item", "use geometry::twice; println(twice('a'));", "('a', 'a')"],
  ["everything", "use geometry::*; println(Dot(Point::new(1, SIDES)));", "Dot(Point { x: 1, y: 4 })"],
  ["an enum brings its constructors", "use geometry::{Shape}; println(Square(3).area());", "9"],
  ["folders, with :: or a dot", 'use text.case; println(case::shout("hi"));', "HI!"],
  ["pub(crate)", "use text::inner::{twice}; println(twice(4));", "8"],
  ["a global", "use geometry; geometry::CALLS += 2; geometry.CALLS += 1; println(geometry::CALLS);", "3"],
  [
    "qualified types and patterns",
    `use geometry;
     fn size(shape: geometry.Shape) -> geometry::Pair[Int] = match shape {
       geometry::Shape::Dot(geometry::Point { x, y }) => (x, y),
       geometry.Square(geometry::SIDES) => (4, 4),
       _ => (0, 0),
     };
     println([size(geometry.Dot(geometry.Point { x: 1, y: 2 })), size(geometry.Shape.Square(4))]);`,
    "[(1, 2), (4, 4)]",
  ],
  [
    "an imported trait, implemented here",
    `use geometry::{Area};
     struct Strip { length: Int }
     impl Area for Strip { fn area(self) -> Int = self.length; }
     fn total[T: Area](items: [T]) -> Int = items.map(|item| item.area()).sum();
     println(total([Strip { length: 2 }, Strip { length: 3 }]));`,
    "5",
  ],
  [
    "declarations shadow imports, and imports the prelude",
    "use geometry::{divide as max}; use geometry::*; fn twice() -> Int = SIDES; println((max(8, 2), twice()));",
    "(4, 4)",
  ],
  [
    "the library, in each spelling",
    `use std::math::{gcd}; use Math as m; use std.string; use Core::{min};
     std::println((gcd(4, 6), m.lcm(4, 6), std::math::sqrt(4.0), math.pow(2, 3), string::repeat("a", 2), min(1, 2)));`,
    '(2, 12, 2.0, 8, "aa", 1)',
  ],
]) {
  test(`importing: ${name}`, async () => {
    assert.deepEqual(await outcomeOf(main), { stdout: `${stdout}\n`, stderr: "", exitCode: 0 });
  });
}

test("a file of one's own hides the library's module of that name", async () => {
  const { stdout } = await outcomeOf("use math; println(math::gcd(1, 2));", {
    "math.affine": "pub fn gcd(a: Int, b: Int) -> Int = a + b;",
  });
  assert.equal(stdout, "3\n");
});

test("a panic names the file that it is in", async () => {
  const { stderr } = await outcomeOf("use geometry; println(geometry::divide(1, 0));");
  assert.match(stderr, /^panic at geometry\.affine:13:\d+: division by zero/);
});

test("a module that two others import has one copy of its globals", async () => {
  const { stdout } = await outcomeOf("use a; use b; a::bump(); b::bump(); println(a::bump());", {
    "a.affine": "use count; pub fn bump() { count::N += 1; print(count::N); }",
    "b.affine": "pub use a::{bump};",
    "count.affine": "pub const mut N: Int = 0;",
  });
  assert.equal(stdout, "123()\n");
});

test("imports are found beside the root file, wherever the command runs", () => {
  const folder = folderWith({
    "app/main.affine": "use geometry; println(geometry::SIDES);",
    "app/geometry.affine": GEOMETRY,
  });
  assert.equal(affinescript(folder, ["run", "app/main.affine"]).stdout, "4\n");
});

for (const [name, main, found, words, others] of [
  ["a private function", "use geometry;\nprintln(geometry::square(2));", ["E0205 main.affine:2"], /private/],
  ["a private import", "use geometry::{square};\nprintln(square(2));", ["E0205 main.affine:1"], /`pub`/],
  ["a private method", "use geometry;\nprintln(geometry::ORIGIN.secret());", ["E0205 main.affine:2"], /secret/],
  [
    "the fields of a private struct",
    "use vault::*;\nmake().code;\nlet { code: _ } = make();\nopen({ code: 1 });\nmake() \\ code;\nopen(make());",
    ["E0205 main.affine:2", "E0205 main.affine:3", "E0205 main.affine:4", "E0205 main.affine:5"],
    /so are its fields/,
    { "vault.affine": "struct Key { code: Int } pub fn make() -> Key = { code: 7 }; pub fn open(_key: Key) {}" },
  ],
  [
    "a private struct as an open record",
    "use vault::*;\nfn peek(key: {code: Int, ..r}) -> Int = key.code;\npeek(make());",
    ["E0205 main.affine:3"],
    /so are its fields/,
    { "vault.affine": "struct Key { code: Int } pub fn make() -> Key = { code: 7 };" },
  ],
  [
    "the method of a private trait, which is no rival to a function of its name",
    "use inner;\n1.hidden();\nfn size(_n: Int) -> Bool = true; let _own: Bool = 1.size(); inner::f();",
    ["E0201 main.affine:2"],
    /no method `hidden`/,
    { "inner.affine": "trait T { fn hidden(self) {} fn size(self) -> Int = 1; } impl T for Int {} pub fn f() {}" },
  ],
  ["pub(super) from outside", 'use text::inner;\nprintln(inner::mark(""));', ["E0205 main.affine:2"], /mark/],
  ["a glob leaves out private items", "use geometry::*;\nprintln(square(2));", ["E0201 main.affine:2"], /square/],
  ["a missing member", "use geometry;\nprintln(geometry::twise(2));", ["E0201 main.affine:2"], /`twice`/],
  ["a missing file", "use nowhere;\nprintln(nowhere::f(1));", ["E0203 main.affine:1"], /nowhere\.affine/],
  ["a missing glob", "use nowhere::*;\nprintln(f(1));", ["E0203 main.affine:1"], /nowhere/],
  ["a module that is not imported", "println(geometry::SIDES);", ["E0203 main.affine:1"], /use geometry/],
  ["a library name that is not imported", "println(gcd(4, 6));", ["E0201 main.affine:1"], /use math::\{gcd\}/],
  ["an unused import", "use geometry::{SIDES,\n twice};\nprintln(SIDES);", ["W0002 main.affine:2"], /twice/],
  [
    "a method that its type's own file has",
    "use geometry::{Point};\nimpl Point { fn secret(self) -> Int = 1; }",
    ["E0404 main.affine:2"],
    /Point/,
  ],
  ["one name twice", "use geometry::{twice};\nuse text::inner::{twice};", ["E0204 main.affine:2"], /twice/],
  ["two globs", "use geometry::*;\nuse text::inner::*;\nprintln(twice(1));", ["E0204 main.affine:3"], /both/],
  [
    "an orphan impl",
    "use geometry::*;\nimpl Area for Point { fn area(self) -> Int = 0; }",
    ["E0404 main.affine:2"],
    /neither/,
  ],
  [
    "a cycle",
    "use a;\nprintln(a::f());",
    ["E0203 b.affine:1"],
    /a\.affine -> b\.affine -> a\.affine/,
    { "a.affine": "use b; pub fn f() -> Int = b::g();", "b.affine": "use a; pub fn g() -> Int = a::f();" },
  ],
  ["importing oneself", "use main;\nprintln(1);", ["E0203 main.affine:1"], /cycle/],
  [
    "an error in an imported file is reported once, there",
    "use a;\nprintln(a::f() + a::g());",
    ["E0301 a.affine:1", "E0101 a.affine:2"],
    /expected/,
    { "a.affine": 'pub fn f() -> Int = "x";\npub fn g( -> Int = 1;' },
  ],
  [
    "statements in an imported file",
    "use a;\nprintln(a::N);",
    ["E0103 a.affine:2"],
    /top level/,
    { "a.affine": "pub const N: Int = 1;\nprintln(N);" },
  ],
  [
    "effects cross modules",
    "use a;\nfn quiet() / Pure = a::f();",
    ["E0602 main.affine:2"],
    /IO/,
    { "a.affine": "pub fn f() = println(1);" },
  ],
]) {
  test(`diagnosing: ${name}`, () => {
    const outcome = diagnose(main, others);
    assert.deepEqual(outcome.found, found);
    assert.match(outcome.text, words);
  });
}

const EFFECTS = {
  "state.affine": `
    pub effect State[S] { fn get() -> S; fn put(s: S); }
    effect Secret { fn secret() -> Int; }
    pub fn next() -> Int { let n = get(); put(n + 1); n }
    pub fn run[S, A](start: S, action: () -> A) -> A {
      let mut state = start;
      handle action() { get() => resume(state), put(s) => { state = s; resume() } }
    }
    pub fn whisper() -> Int = secret();
    pub fn both(action: () -> Int) -> Int = handle action() { secret() => resume(1) * 10 + resume(2) };`,
  "other.affine": "pub effect State[S] { fn get() -> S; }",
};

for (const [name, main, stdout] of [
  ["handled there", "use state; println(state::run(5, || state::next() + state::get()));", "11"],
  [
    "handled here",
    "use state; println(handle state::next() { state::get() => resume(1) + resume(2), state.put(_) => resume() });",
    "3",
  ],
  [
    "an effect brings its operations",
    `use state::{State, run}; fn f() -> Int / State[Int] { put(2); State.get() } println(run(0, f));`,
    "2",
  ],
  ["a private effect passes through", "use state::*; println(both(|| run(0, || whisper() + next())));", "12"],
  [
    "namesakes are different effects",
    `use state; use other;
     fn f() -> Int / state::State[Int] + other.State[Int] = state::get() * 10 + other::get();
     println(state::run(1, || handle f() { other::get() => resume(2) }));`,
    "12",
  ],
]) {
  test(`effects across modules: ${name}`, async () => {
    assert.deepEqual(await outcomeOf(main, EFFECTS), { stdout: `${stdout}\n`, stderr: "", exitCode: 0 });
  });
}

for (const [name, main, code] of [
  ["unhandled", "use state; println(state::next());", "E0601"],
  ["beyond a written row", "use state; fn f() -> Int / Pure = state::whisper();", "E0602"],
  ["a missing arm", "use state; println(handle state::next() { state::get() => resume(1) });", "E0603"],
  ["a private operation", "use state; println(handle state::whisper() { state::secret() => 1 });", "E0205"],
]) {
  test(`diagnosing effects across modules: ${name}`, () => {
    assert.deepEqual(diagnose(main, EFFECTS).found, [`${code} main.affine:1`]);
  });
}

const REFINED = {
  "bank.affine": `
    pub const LIMIT: Int = 100;
    pub type Percent = Nat where (self <= LIMIT)
    pub struct Account { balance: Nat }
    pub type Vec[n: Nat] = | Nil : Vec[0] | Cons(Int, Vec[n]) : Vec[n + 1]
    pub effect Dice { fn roll() -> Nat; }
    pub fn open() -> Account = Account #{ balance: 1 };
    pub fn rest(p: Percent) -> Percent = LIMIT - p;
    pub fn head[n: Nat](v: Vec[n + 1]) -> Int = match v { Cons(h, _) => h };
    pub fn throw() -> Int = roll();`,
};

test("refinements and sizes hold across modules", async () => {
  const main = `use bank;
    fn twice(p: Int where (p >= 0 && p < bank::LIMIT)) -> Nat = bank::rest(bank.rest(p)) + bank::open().balance;
    println((twice(3), bank::head(bank::Cons(7, bank::Nil))));`;
  assert.deepEqual(await outcomeOf(main, REFINED), { stdout: "(4, 7)\n", stderr: "", exitCode: 0 });
});

for (const [name, main, code] of [
  ["an argument", "use bank; println(bank::rest(101));", "E0305"],
  ["a function as a value", "use bank; println([101].map(bank::rest));", "E0305"],
  ["a field", "use bank; let mut a = bank::open(); a.balance = -1;", "E0305"],
  ["an operation's result", "use bank; println(handle bank::throw() { bank::roll() => resume(-1) });", "E0305"],
  ["a size", "use bank; println(bank::head(bank::Nil));", "E0301"],
]) {
  test(`diagnosing refinements and sizes across modules: ${name}`, () => {
    assert.deepEqual(diagnose(main, REFINED).found, [`${code} main.affine:1`]);
  });
}

for (const [name, main, advice] of [
  ["a function", "use geometry; println(twice(1));", "use geometry::{twice};"],
  ["a type", "use geometry; fn f(_point: Point) {}", "use geometry::{Point};"],
  ["an effect", "use bank; fn f() -> Int / Dice = bank::throw();", "use bank::{Dice};"],
  ["a name from an import's import", "use outer; println(shout(outer::WORD));", "use text::case::{shout};"],
]) {
  test(`a forgotten import of ${name} is one error, which says what to write`, () => {
    const outer = 'use text::case; pub const WORD: String = case::shout("a");';
    const others = { ...LIBRARIES, ...REFINED, "outer.affine": outer };
    const { found, text } = diagnose(main, others);
    assert.equal(found.filter((each) => each.startsWith("E")).length, 1, text);
    assert.ok(text.includes(`import it with \`${advice}\``), text);
    assert.deepEqual(
      diagnose(`${advice} ${main}`, others).found.filter((each) => each.startsWith("E")),
      [],
    );
  });
}

test("no import is advised for a private name", () => {
  assert.doesNotMatch(diagnose("use geometry; println(square(geometry::SIDES));").text, /import it/);
});
