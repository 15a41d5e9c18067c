// Listings are linked to the source, and a panic has a call stack, whatever the optimiser did to the calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadCompiler, run } from "affinescript-playground";

const compiler = await loadCompiler();

const FILES = {
  "main.affine": `use util::{pick};
fn sum_to(xs: [Int], n: Int) -> Int {
  let mut sum = 0;
  for i in 0..n {
    sum += pick(xs, i);
  }
  sum
}
fn main() {
  println("😀" ++ show(sum_to([1, 2], 3)));
}`,
  "util.affine": `pub fn pick(xs: [Int], i: Int) -> Int =
  xs[i] * 7;`,
};

const placeOf = (span) => span && `${span.file}:${span.line}`;

function placesOfLines(stage, pattern, options) {
  const { text, links } = compiler.emit(stage, FILES, { links: true, ...options });
  const lines = text.split("\n");
  assert.equal(links.length, lines.length);
  assert.equal(text, compiler.emit(stage, FILES, options).text);
  return [...new Set(lines.flatMap((line, index) => (pattern.test(line) ? [placeOf(links[index])] : [])))];
}

async function stackOf(sources, options) {
  const { wasm, sourceMap } = compiler.compile(sources, { sourceMap: true, ...options });
  assert.deepEqual(wasm, compiler.compile(sources, options).wasm);
  const { stack } = await run(wasm, { sourceMap: structuredClone(sourceMap) });
  return stack?.map((frame) => `${frame.function} ${placeOf(frame.span)}`);
}

test("tokens, nodes and variables link to where they are written", () => {
  assert.deepEqual(placesOfLines("tokens", /"for"/), ["main.affine:4"]);
  assert.deepEqual(placesOfLines("ast", /"\+="/), ["main.affine:5"]);
  assert.deepEqual(placesOfLines("types", /^ {2}sum:/), ["main.affine:3"]);
  assert.deepEqual(placesOfLines("types", /^fn main/), ["main.affine:9"]);
});

for (const unoptimised of [false, true]) {
  const build = unoptimised ? "an unoptimised build" : "an optimised build";

  test(`the instructions of ${build} link to their expression, in any file`, () => {
    assert.deepEqual(placesOfLines("ir", /= multiply .*, 7,/, { unoptimised }), ["util.affine:2"]);
    assert.deepEqual(placesOfLines("wat", /i64\.const 7$/, { unoptimised }).filter(Boolean), ["util.affine:2"]);
    assert.deepEqual(placesOfLines("wat", /^ {2}\((memory|export|data)/, { unoptimised }), [null]);
  });

  test(`a panic in ${build} has each call in its stack`, async () => {
    const expected = ["pick util.affine:2", "sum_to main.affine:5", "main main.affine:10"];
    assert.deepEqual(await stackOf(FILES, { unoptimised }), expected);
  });
}

test("a panic in the library is put down to the call that led there", async () => {
  const source = "fn half(s: String) -> Int =\n  parse_int(s).unwrap() / 2;\nfn main() { println(half(show(true))); }";
  assert.deepEqual(await stackOf(source), ["half main.affine:2", "main main.affine:3"]);
});

test("a stack is deeper than the engine's usual ten frames, and the usual limit is put back", async () => {
  const limit = Error.stackTraceLimit;
  const stack = await stackOf("fn down(n: Int) -> Int = 1 + 10 / n + down(n - 1);\nprintln(down(40));");
  assert.equal(stack.filter((frame) => frame.startsWith("down ")).length, 41);
  assert.equal(Error.stackTraceLimit, limit);
});

test("only a run that goes wrong has a stack", async () => {
  assert.equal(await stackOf("println(1);"), undefined);
  assert.equal(await stackOf("exit(3);"), undefined);
  assert.equal((await stackOf("fn f(n: Int) -> Int = f(n + 1) + 1;\nprintln(f(0));"))[0], "f main.affine:1");
});
