// Defunctionalising and refunctionalising. Each program is run before and after.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PROGRAMS } from "../grammar/corpus.mjs";
import { applyEdits, ask, compiler, open, outputOf } from "./marked.mjs";

async function rewrite(marked) {
  const { service, files, place } = open(marked);
  const answer = service.rewrite(place);
  assert.ok(answer?.edits, answer?.refusal);
  const after = applyEdits(files, answer.edits);
  const output = await outputOf(files);
  assert.notEqual(output, "");
  assert.equal(await outputOf(after), output, Object.values(after).join("\n"));
  return after;
}

/** Gives the texts in between and at the end, with those of several files joined. */
async function roundTrip(marked, name) {
  const data = await rewrite(marked);
  const marks = Object.entries(data).map(([file, text]) => [file, text.replace(`enum ${name} `, `enum ‸${name} `)]);
  const texts = [data, await rewrite(Object.fromEntries(marks))].map((files) => Object.values(files).join(""));
  assert.doesNotMatch(texts[1], new RegExp(`enum ${name} `));
  return texts;
}

const FACTORIAL = `// Continuations.

/// Multiplies on the way back.
fn factorial(n: Int, next: Int ‸-> Int) -> Int {
  if n == 0 { next(1) } else { factorial(n - 1, |x| next(n * x)) }
}

fn  main( ) { println(start( )); }

fn start() -> Int = factorial(5, |x| x); // All of it.
`;

const FACTORIAL_AS_DATA = `// Continuations.

enum Next {
  Factorial(next: Next, n: Int),
  Start,
}

fn apply(function: Next, x: Int) -> Int {
  match function {
    Factorial(next, n) => apply(next, n * x),
    Start => x,
  }
}

/// Multiplies on the way back.
fn factorial(n: Int, next: Next) -> Int {
  if n == 0 { apply(next, 1) } else { factorial(n - 1, Factorial(next, n)) }
}

fn  main( ) { println(start( )); }

fn start() -> Int = factorial(5, Start); // All of it.
`;

test("a factorial's continuations become an enum, and come back, with the file's line ends", async () => {
  const back = FACTORIAL.replace("Int ‸-> Int", "Next").replace("///", "type Next = (Int) -> Int;\n\n///");
  for (const end of ["\n", "\r\n"]) {
    const expected = [FACTORIAL_AS_DATA, back].map((text) => text.replaceAll("\n", end));
    assert.deepEqual(await roundTrip(FACTORIAL.replaceAll("\n", end), "Next"), expected);
  }
});

test("captures of many types, and every way to write a function", async () => {
  const [data] = await roundTrip(
    `struct Point { x: Int, y: Int }
    type ‸Step = Int -> Option[Int];
    impl Point { fn mover(ref self) -> Step = |n| Some(n + self.x); }
    fn half(n: Int) -> Option[Int] = if n % 2 == 0 { Some(n / 2) } else { None };
    fn sized(xs: mut [Int]) -> Step = |_| Some(len(xs));
    fn main() {
      let (text, scale, pair, record) = ("abc", 1.5, ('a', true), #{ z: [1] });
      let shout = |s: String| s ++ "!";
      let mut count = 1;
      let mut xs = [1, 2];
      let steps: [Step] = [
        half, half, Some, Point { x: 1, y: 2 }.mover(), sized(xs),
        |n| { let m = half(n)?; if pair.1 { return Some(m + count); } None },
        fn(x) => Some(Point { x, y: len(shout(text)) + int(scale) + record.z[0] }.y + x),
      ];
      count = 100;
      xs.push(count);
      for step in steps { println((step(4), 7.step())); }
    }`,
    "Step",
  );
  assert.match(data, /Main2\(shout: \(String\) -> String, text: String, scale: Float, record: \{ z: \[Int\] \}\)/);
  assert.doesNotMatch(data, /Half2/);
});

test("sections evaluate their operand once, where they stand", async () => {
  await roundTrip(
    `fn loud(n: Int) -> Int { println(n); n }
    fn twice(change: Int ‸-> Int) -> Int = change(change(1));
    println((twice((- 1 +)), twice((/ loud(2))), twice((loud(10) -))));`,
    "Change",
  );
  await roundTrip("fn on(join: (Int, Int) ‸-> Int) -> Int = join(7, 2); print(on((-)) + on(|a, b| b / a));", "Join");
});

test("functions of the same type that never meet the chosen one are left alone", async () => {
  const [data] = await roundTrip(
    `fn once(step: Int ‸-> Int) -> Int = step(1);
    fn other(step: Int -> Int) -> Int = step(2);
    println((once(|n| n + 1), other(|n| n + 2), [1].map(|n| n + 3)));`,
    "Step",
  );
  assert.match(data, /other\(step: Int -> Int\).*once\(Main\), other\(\|n\| n \+ 2\), \[1\].map\(\|n\| n \+ 3\)/s);
});

test("the flow goes through fields, constants, generics, traits and operations", async () => {
  const [data] = await roundTrip(
    `struct Box { run: Int ‸-> Int }
    enum Maybe { Just(Int -> Int), Nothing }
    effect Swap { fn swap(f: Int -> Int) -> (Int -> Int); }
    trait Maker { fn make(self) -> Int -> Int; }
    impl Maker for Bool { fn make(self) -> Int -> Int { if self { return |n| n + 1; } |n| n - 1 } }
    const TRIPLE: Int -> Int = |n| n * 3;
    fn first[T](xs: [T]) -> T = xs[0];
    fn main() {
      let swapped = handle swap(true.make()) { swap(f) => resume(|n| f(f(n))) };
      let Just(held) = Just(first([swapped, TRIPLE])) else { return; };
      let box = Box { run: held };
      println(box.run(1) + (box.run)(2));
    }`,
    "Run",
  );
  assert.doesNotMatch(data, /\|/);
});

test("effects, mutable parameters, patterns and drops happen in the same order", async () => {
  const [data, back] = await roundTrip(
    `effect Flip { fn flip() -> Bool; }
    struct Noisy { name: String }
    impl Drop for Noisy { fn drop(mut self) { println(self.name); } }
    fn visit(action: (mut Int, (Int, Int), Noisy) ‸-> () / Flip + IO) {
      let mut total = 0;
      action(total, (2, 3), Noisy { name: "dropped" });
      println(total);
    }
    handle {
      visit(|sum, (a, b), _| { sum += if flip() { a } else { b }; });
      visit(|_, _, noisy| println(len(noisy.name)));
    } { flip() => { resume(true); resume(false) } };`,
    "Action",
  );
  assert.match(data, /\) -> \(\) \/ Flip \+ IO \{/);
  assert.match(back, /type Action = \(mut Int, \(Int, Int\), Noisy\) -> \(\) \/ Flip \+ IO;/);
});

test("no name that is made or moved hides another", async () => {
  await roundTrip(
    `fn apply(n: Int) -> Int = n + 100;
    fn value() -> Int = 1000;
    fn go(next: Int ‸-> Int) -> Int = next(1);
    enum Next { Main }
    fn main() {
      let (x, function) = (5, 7);
      println((go(|x| x + apply(x)), go(|y| x * y + function + value()), go(|z| #{ z }.z), Main));
    }`,
    "Next2",
  );
  await rewrite(`enum ‸Op { Scale(Int), Shift(Int), Bump(Int) }
    fn base() -> Int = 10;
    fn run(op: Op, x: Int) -> Int = match op { Scale(n) => n * x, Shift(n) => { let y = 2; n + y + x }, Bump(n) => n + base() };
    let (x, y, base) = (3, 4, || 0);
    println((run(Scale(x), 5), run(Shift(y), 5), run(Bump(x), base())));`);
});

const WALK = `pub enum Tree { Leaf, Node(Tree, Int, Tree) }
pub fn total(tree: Tree, next: Int ‸-> String) -> String {
  match tree { Leaf => next(0), Node(left, n, right) => total(left, |a| total(right, |b| next(a + n + b))) }
}`;

test("a tree walk in one file, with a caller in another", async () => {
  const main = `use walk::{Tree, total};
    let unit = "kg";
    let say = |n: Int| "\${n} \${unit}";
    println(total(Node(Node(Leaf, 1, Leaf), 2, Leaf), say) ++ say(1));`;
  const [data, back] = await roundTrip({ "main.affine": main, "walk.affine": WALK }, "Next");
  assert.match(data, /use walk::\{Next, apply\};.*pub enum Next/s);
  assert.doesNotMatch(back, /apply/);
});

test("constructors that are used often, never, on expressions or as values become functions", async () => {
  const after = await rewrite(`enum ‸Op { Add(Int), Repeat(n: Int), Unused /* Kept. */ }
    /// Gone with it.
    fn run(op: ref Op, x: Int) -> Int {
      match op {
        // Above.
        Add(n) => x + n, // Beside.
        Repeat(n) => if n == 0 { x } else { Repeat(n - 1).run(x * 2 /* Argument. */) },
        Unused => 42,
      }
    }
    fn loud(n: Int) -> Int { println(n); n }
    let add = Add(loud(1));
    println((run(add, 1), run(add, 2), run(Repeat(3), 1), [5].map(Add).map(|op| run(op, 1))));`);
  assert.match(after["main.affine"], /Kept.*fn add2\(n: Int\) -> Op.*Above.*Beside.*fn repeat.*Argument.*fn unused/s);
});

test("lambdas say their types where their place does not", async () => {
  await rewrite(`struct Point { x: Int }
    enum ‸Maker { Origin }
    fn make(maker: Maker) -> Point = match maker { Origin => #{ x: 0 } };
    println(make(Origin));`);
  await rewrite(`enum ‸Measure { Size }
    struct Tool { measure: Measure }
    fn take(measure: Measure, text: String) -> Int = match measure { Size => text.len() };
    fn pure(tool: Tool) -> Int / Pure = take(tool.measure, "abc");
    println(pure(Tool { measure: Size }));`);
});

const ONCE = "fn once(f: Int ‸-> Int) -> Int = f(1);";
const FILE = "type File = own { fd: Int }";
const RUN = "fn run(e: E) -> Int = match e { A => 1, B(n) => n };";
const E = "enum ‸E { A, B(Int) }";
const caller = (text) => ({ "main.affine": `use walk::*; ${text}`, "walk.affine": WALK });

const REFUSALS = [
  [`${ONCE} once(missing);`, /^the program has errors/],
  [ONCE, /^no function flows/],
  ["fn once[T](f: T ‸-> T) {}", /^the type depends on a type parameter/],
  ["fn once[e: Effect](f: () ‸-> () / e) {}", /^the type depends on a type parameter/],
  [`${ONCE} fn g[T](x: T) -> Int = once(|n| n + len([x]));`, /captures `x`, whose type depends/],
  [`${ONCE} ${FILE} fn g(file: File) -> Int = once(|n| n + file.fd);`, /^`file` may hold a resource/],
  [
    `${ONCE} ${FILE} impl Drop for File { fn drop(mut self) {} }
    fn g(file: File) -> Int { let read = || file.fd; once(|n| n + read()) }`,
    /^`read` may hold a resource/,
  ],
  [`${FILE} fn g() { let _f: ((File, File)) ‸-> Int = |(a, _)| a.fd; }`, /takes a resource apart/],
  [`${ONCE} effect Ask { fn ask() -> Int; } print(handle ask() { ask() => once(|n| resume(n)) });`, /keeps `resume`/],
  [`${ONCE} let f = |n| n + 1; print((once(f), [1].map(f)));`, /passed to `map`/],
  [
    `${ONCE} fn quiet() -> Int / Pure = once(|n| n); once(|n| { print(n); n });`,
    /^the result would have an error: this needs `IO`, but `quiet`/,
  ],
  [caller('fn say() -> String = "a"; print(total(Leaf, |_| say()));'), /walk.affine, which cannot see `say`/],
  [caller('use string as math; print(total(Leaf, |_| math::repeat("a", 2)));'), /cannot see `math`/],
  [{ ...caller("print(total(Leaf, show));"), "other.affine": "use walk;" }, /also part of the program other.affine/],
  ["enum ‸E[T] { A(T) }", /has type parameters/],
  [`${FILE} enum ‸E { A(File) }`, /^`E` may hold a resource/],
  [E, /^no function matches/],
  [`${E} ${RUN} fn g(e: E) -> Bool = match e { A => true, _ => false };`, /more than one place/],
  [`${E} fn run(e: E) -> Int = 1 + match e { A => 1, B(n) => n };`, /^`run` has to be a plain function/],
  [`${E} fn run(e: E) -> Int = match e { A => len([e]), B(n) => n };`, /^`run` has to be a plain function/],
  [`${E} print(match A { A => 1, B(n) => n });`, /has to be a plain function/],
  [`${E} fn run(e: E) -> Int = match e { A => 1, _ => 2 };`, /^each arm of `run`/],
  [`${E} ${RUN} print([A].map(run));`, /^`run` is used as a value/],
  [`${E} ${RUN} print(A == B(1));`, /^the result would have an error/],
];

test("each refusal says why", () => {
  for (const [marked, reason] of REFUSALS)
    assert.match(ask("rewrite", marked).refusal ?? "", reason, JSON.stringify(marked));
});

test("nothing is offered elsewhere", () => {
  for (const marked of ["fn f() ‸-> Int = 1;", "type ‸A = Int;", "let x: ‸Option[Int] = None;", "‸"])
    assert.equal(ask("rewrite", marked), null);
});

test("every rewrite that is offered in the repository's programs keeps their output", async () => {
  let count = 0;
  for (const { source } of PROGRAMS) {
    const places = [...source.matchAll(/(?<=\benum )|(?<=: (\([\w, ]*\)|\w+) )(?=->)/g)];
    if (places.length === 0 || /canvas|extern|clock_now|time_now/.test(source) || !compiler.compile(source).wasm)
      continue;
    for (const { index } of places) {
      const { service, files, place } = open(`${source.slice(0, index)}‸${source.slice(index)}`);
      const edits = service.rewrite(place)?.edits;
      if (edits) assert.equal(await outputOf(applyEdits(files, edits)), await outputOf(files), source);
      if (edits) count++;
    }
  }
  assert.ok(count >= 10, `only ${count} were offered`);
});
