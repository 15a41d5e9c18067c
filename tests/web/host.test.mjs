// Tests `run` and its WASI host on hand-written modules, which can do what the compiler's output never does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "affinescript-playground";
import binaryen from "binaryen";

const WASI = '"wasi_snapshot_preview1"';

// The data starts at 100. Calls keep their iovecs at 0, and get counts back at 32.
function command(body, data = "") {
  const escaped = Buffer.from(data).toString("hex").replace(/../g, "\\$&");
  return binaryen
    .parseText(`(module
      (import ${WASI} "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
      (import ${WASI} "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
      (import ${WASI} "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))
      (import ${WASI} "args_get" (func $args_get (param i32 i32) (result i32)))
      (import ${WASI} "clock_time_get" (func $clock_time_get (param i32 i64 i32) (result i32)))
      (import ${WASI} "proc_exit" (func $exit (param i32)))
      (memory (export "memory") 1)
      (data (i32.const 100) "${escaped}")
      (func $write (param $descriptor i32) (param $address i32) (param $length i32)
        (i32.store (i32.const 0) (local.get $address))
        (i32.store (i32.const 4) (local.get $length))
        (drop (call $fd_write (local.get $descriptor) (i32.const 0) (i32.const 1) (i32.const 32))))
      (func $start (export "_start") ${body}))`)
    .emitBinary();
}

const operand = (value) => (typeof value === "number" ? `(i32.const ${value})` : value);
const call = (name, ...operands) => `(call $${name} ${operands.map(operand).join(" ")})`;
const load = (address) => `(i32.load ${operand(address)})`;
const iovecs = (...words) => words.map((word, i) => `(i32.store ${operand(4 * i)} ${operand(word)})`).join("");
const exitCodeOf = async (expression, options) => (await run(command(call("exit", expression)), options)).exitCode;

test("the streams are kept apart, and exit ends the program", async () => {
  const body = call("write", 1, 100, 3) + call("write", 2, 103, 3) + call("exit", 7) + call("write", 1, 100, 3);
  assert.deepEqual(await run(command(body, "outerr")), { stdout: "out", stderr: "err", exitCode: 7 });
});

test("a write gathers its iovecs, and counts their bytes", async () => {
  const body = `${iovecs(102, 2, 100, 0, 100, 2)} (drop ${call("fd_write", 1, 0, 3, 32)}) ${call("exit", load(32))}`;
  assert.deepEqual(await run(command(body, "abé")), { stdout: "éab", stderr: "", exitCode: 4 });
});

test("a character split between writes arrives whole, even with the other stream in between", async () => {
  const writes = [];
  const body = call("write", 1, 100, 2) + call("write", 2, 104, 1) + call("write", 1, 102, 2);
  const result = await run(command(body, "😀!"), { onOutput: (...write) => writes.push(write) });
  assert.deepEqual(writes, [
    ["stderr", "!"],
    ["stdout", "😀"],
  ]);
  assert.deepEqual(result, { stdout: "", stderr: "", exitCode: 0 });
});

test("a byte-order mark is kept, and invalid or unfinished UTF-8 is marked", async () => {
  const { stdout } = await run(command(call("write", 1, 100, 7), [0xef, 0xbb, 0xbf, 0xff, 0x61, 0xe2, 0x82]));
  assert.equal(stdout, "\uFEFF\uFFFDa\uFFFD");
});

test("reads scatter standard input in order, then find its end", async () => {
  const read = `${iovecs(100, 1, 101, 2)} (drop ${call("fd_read", 0, 0, 2, 32)})`;
  const echo = read + call("write", 1, 100, load(32));
  const wasm = command(echo + echo + read + call("exit", load(32)));
  for (const stdin of ["ab€", new TextEncoder().encode("ab€")]) {
    assert.deepEqual(await run(wasm, { stdin }), { stdout: "ab€", stderr: "", exitCode: 0 });
  }
});

test("arguments follow the program's name, each ended by a NUL", async () => {
  const fetchAll = `(drop ${call("args_sizes_get", 40, 44)}) (drop ${call("args_get", 200, 300)})`;
  const body = fetchAll + call("write", 1, 300, load(44)) + call("write", 2, load(208), 2) + call("exit", load(40));
  const result = await run(command(body), { args: ["", "é b"] });
  assert.deepEqual(result, { stdout: "main.wasm\0\0é b\0", stderr: "é", exitCode: 3 });
});

test("the clocks count nanoseconds", async () => {
  const read = (clock, unit) => `(block (result i32)
    (drop ${call("clock_time_get", clock, "(i64.const 0)", 40)})
    (i32.wrap_i64 (i64.div_u (i64.load (i32.const 40)) (i64.const ${unit}))))`;
  assert.ok(Math.abs((await exitCodeOf(read(0, 60e9))) - Date.now() / 60e3) < 2);
  const before = Math.floor(performance.now());
  const monotonic = await exitCodeOf(read(1, 1e6));
  assert.ok(before <= monotonic && monotonic <= performance.now() + 1);
});

test("a wrong descriptor or clock gives WASI's error number", async () => {
  assert.equal(await exitCodeOf(call("fd_write", 0, 0, 0, 32)), 8);
  assert.equal(await exitCodeOf(call("fd_read", 1, 0, 0, 32)), 8);
  assert.equal(await exitCodeOf(call("clock_time_get", 9, "(i64.const 0)", 40)), 28);
});

test("a write sees memory that has grown", async () => {
  const grow = "(drop (memory.grow (i32.const 1))) (i32.store8 (i32.const 70000) (i32.const 98))";
  const { stdout } = await run(command(call("write", 1, 100, 1) + grow + call("write", 1, 70000, 1), "a"));
  assert.equal(stdout, "ab");
});

test("a stack overflow is a plain message, also when it strikes inside the host", async () => {
  for (const body of [call("start"), call("write", 1, 100, 1) + call("start")]) {
    const { stderr, exitCode } = await run(command(body, "."));
    assert.deepEqual([stderr, exitCode], ["stack overflow: the calls are nested too deeply\n", 101]);
  }
});

test("a trap keeps the output before it", async () => {
  const { stdout, stderr, exitCode } = await run(command(`${call("write", 1, 100, 1)} (unreachable)`, "a"));
  assert.deepEqual([stdout, exitCode], ["a", 101]);
  assert.match(stderr, /trap: unreachable/);
});

test("an error thrown by onOutput reaches the caller", async () => {
  const error = new RangeError("enough");
  const onOutput = () => assert.fail(error);
  await assert.rejects(run(command(call("write", 1, 100, 1), "a"), { onOutput }), error);
});

test("what is no module is refused", async () => {
  await assert.rejects(run(null), /a program with errors compiles to null/);
  await assert.rejects(run(new Uint8Array([1, 2, 3])), WebAssembly.CompileError);
});
