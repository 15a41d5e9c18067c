// Tests `onInput` in Node, which has no JSPI before version 25 and so replays. The page's tests cover both ways.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { loadCompiler, run } from "affinescript-playground";

const compiler = await loadCompiler();

function answers(...lines) {
  return () => setTimeout(5, lines.shift() ?? null);
}

function build(source, options) {
  const { wasm } = compiler.compile(source, options);
  assert.ok(wasm, compiler.renderDiagnostics());
  return wasm;
}

test("onInput follows stdin, and is not asked again after the end", async () => {
  const wasm = build('for _ in 0..5 { print("? "); println(read_line()); }');
  const { stdout } = await run(wasm, { stdin: "a\n", onInput: answers("b 😀\n", "c", null, "too late\n") });
  assert.equal(stdout, '? Ok("a")\n? Ok("b 😀")\n? Ok("c")\n? Err("end of input")\n? Err("end of input")\n');
});

test("a program that waits sees each clock reading and host call once", async () => {
  const wasm = build(`extern fn next() -> Int / IO;
    let (first, start) = (next(), time_now());
    println((first, start));
    let _ = read_line();
    let second = next();
    let _ = read_line();
    println((first, start));
    println((second, time_now() > start));`);
  let calls = 0;
  const { stdout } = await run(wasm, { imports: { next: () => ++calls }, onInput: answers("\n", "\n") });
  const [before, after, last] = stdout.split("\n");
  assert.deepEqual([after, last, calls], [before, "(2, true)", 2]);
});

test("a program that waits reports each effect once, and may still panic", async () => {
  const source = `effect Ask { fn ask() -> Int; }
    handle { for _ in 0..2 { ask(); let _ = read_line(); } } { ask() => resume(1) };
    panic("late");`;
  const numbers = [];
  const onTrace = ({ number }) => numbers.push(number);
  const { exitCode, stderr } = await run(build(source, { trace: true }), { onTrace, onInput: answers("\n", "\n") });
  assert.deepEqual([exitCode, numbers], [101, [1, 1, 1, 2, 2, 2]]);
  assert.match(stderr, /^panic at .*late\n$/);
});
