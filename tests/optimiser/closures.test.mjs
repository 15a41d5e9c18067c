// Closures that hold resources are passed round at random. Each must let go at the same point with and without the optimiser.
import assert from "node:assert/strict";
import { run } from "affinescript-playground";
import { Chance } from "../programs/random/chance.mjs";
import { build } from "../programs/support/compilers.mjs";
import { testSeeds } from "../programs/support/seeds.mjs";

const PRELUDE = `struct Noisy { name: Int }
impl Drop for Noisy { fn drop(mut self) { print("-\${self.name} "); } }
enum List { End, Link(List) }
effect Tick { fn tick() -> Int; }
fn make(name: Int) -> () -> Int { let noisy = Noisy { name }; || noisy.name }
fn same[T](value: T) -> T = value;
fn first[A, B](a: A, _b: B) -> A = a;
fn never() -> Bool = false;`;

function randomProgram(seed) {
  const chance = Chance.scattered(seed);
  let names = 0;
  const choose = (...makers) => chance.pick(makers)();
  const condition = () => chance.pick(["never()", "!never()", "n > 0", "n == 1"]);
  const closure = () =>
    choose(
      () => chance.pick(["f", "g"]),
      () => chance.pick(["f", "g"]),
      () => `make(${++names})`,
      () => `same(${closure()})`,
      () => `first(${chance.pick(["f", "g", "|| 0"])}, ${closure()})`,
      () => chance.pick(["(f, g).1", "[f, g][0]", "(|| f() + 1)", `(if ${condition()} { f } else { g })`]),
    );
  const statement = (own, depth) =>
    choose(
      () => `print("${++names} ");`,
      () => `print("\${(${closure()})() + tick()} ");`,
      () => `let _ = ${closure()};`,
      () => (own > 0 ? `step${chance.below(own)}(${closure()}, ${closure()}, ${chance.below(3)});` : ""),
      () => `if ${condition()} { ${statements(own, depth + 1)} }`,
      () => `for f in [${closure()}, g] { ${statements(own, depth + 1)} }`,
      () => `match Some(${closure()}) { Some(g) => { ${statements(own, depth + 1)} } None => () }`,
    );
  const statements = (own, depth) =>
    Array.from({ length: depth > 1 ? 0 : 3 - depth }, () => statement(own, depth)).join(' print(". "); ');
  const steps = [0, 1, 2].map((own) => {
    const call = `step${own}(${closure()}, ${closure()}, n - 1)`;
    const again = chance.pick(["End", ...[call, `Link(${call})`].map((more) => `if n > 0 { ${more} } else { End }`)]);
    return `fn step${own}(f: () -> Int, g: () -> Int, n: Int) -> List { ${statements(own, 0)} print("| "); ${again} }`;
  });
  const arm = chance.pick(["resume(0)", '{ resume(0); print("r "); }', "if arg_count() > 0 { () } else { resume(0) }"]);
  const main = `for n in 0..2 { handle { step2(make(-1), make(-2), n); } { tick() => ${arm} } }`;
  return { source: [PRELUDE, ...steps, `fn main() { ${main} }`].join("\n") };
}

async function assertSameDrops({ source }) {
  const plain = await run(build(source, { debug: true, unoptimised: true }));
  assert.match(plain.stdout, /--1 /);
  assert.deepEqual(await run(build(source, { debug: true })), { ...plain, exitCode: 0 });
}

testSeeds("closures let go of resources in the same order in both builds, seeds", randomProgram, assertSameDrops, 100);
