// Tests the library as a script would use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CompilerCrash, loadCompiler, run } from "affinescript-playground";

const compiler = await loadCompiler();

const HELLO = 'fn main() { println("héllo 😀"); }';
const MISTAKE = 'fn main() { println("😀" ++ missing); }';

test("a program compiles and runs", async () => {
  const { wasm, diagnostics } = compiler.compile(HELLO);
  assert.deepEqual(diagnostics, []);
  assert.deepEqual(await run(wasm), { stdout: "héllo 😀\n", stderr: "", exitCode: 0 });
});

test("text, files, bytes and another compiler all give the same module", async () => {
  const { wasm } = compiler.compile(HELLO);
  assert.deepEqual(compiler.compile({ "main.affine": HELLO, "unused.affine": "" }).wasm, wasm);
  assert.deepEqual(compiler.compile({ "main.affine": Buffer.from(HELLO) }).wasm, wasm);
  assert.deepEqual((await loadCompiler()).compile(HELLO).wasm, wasm);
});

test("a module outlives later compiles, even those that grow the compiler's memory", async () => {
  const { wasm } = compiler.compile(HELLO);
  const large = compiler.compile(`// ${"x".repeat(8_000_000)}\nprintln(1);`);
  assert.equal((await run(large.wasm)).stdout, "1\n");
  assert.equal((await run(wasm)).stdout, "héllo 😀\n");
});

test("an error gives no module, and its columns count scalar values", () => {
  const { wasm, diagnostics } = compiler.compile(MISTAKE);
  assert.equal(wasm, null);
  assert.deepEqual(
    diagnostics.map(({ severity, code, span }) => ({ severity, code, span })),
    [
      {
        severity: "error",
        code: "E0201",
        span: { file: "main.affine", line: 1, column: 28, endLine: 1, endColumn: 35 },
      },
    ],
  );
  assert.deepEqual(compiler.check(MISTAKE), { diagnostics });
});

test("the last diagnostics can be had as text", () => {
  compiler.check(MISTAKE);
  assert.match(compiler.renderDiagnostics(), /^error\[E0201\]: .*missing.*\n +--> main\.affine:1:28\n/);
  assert.ok(compiler.renderDiagnostics({ colour: true }).includes("\x1b["));
  compiler.check(HELLO);
  assert.equal(compiler.renderDiagnostics(), "");
});

test("a compiler that has compiled nothing has no diagnostics", async () => {
  assert.equal((await loadCompiler()).renderDiagnostics(), "");
});

test("a warning comes with a module", () => {
  const { wasm, diagnostics } = compiler.compile("fn main() { let unused = 1; }");
  assert.ok(WebAssembly.validate(wasm));
  assert.deepEqual(
    diagnostics.map(({ severity, code }) => [severity, code]),
    [["warning", "W0001"]],
  );
});

test("each stage can be emitted, and needs only itself to succeed", () => {
  const texts = ["tokens", "ast", "types", "ir", "wat"].map((stage) => compiler.emit(stage, HELLO).text);
  assert.equal(new Set(texts.filter(Boolean)).size, 5);
  assert.match(texts[4], /^\(module/);
  assert.match(compiler.emit("ast", MISTAKE).text, /missing/);
  assert.equal(compiler.emit("wat", MISTAKE).text, null);
});

test("a debug build is another module that behaves the same", async () => {
  const source = "let mut xs = [1]; xs.push(2); println(xs);";
  const { wasm } = compiler.compile(source, { debug: true });
  assert.notDeepEqual(wasm, compiler.compile(source).wasm);
  assert.deepEqual(await run(wasm), { stdout: "[1, 2]\n", stderr: "", exitCode: 0 });
});

test("a program reads standard input to its end", async () => {
  const { wasm } = compiler.compile('loop { match read_line() { Ok(line) => println("<${line}>"), Err(_) => break } }');
  assert.equal((await run(wasm, { stdin: "one\n\ntwö" })).stdout, "<one>\n<>\n<twö>\n");
  assert.equal((await run(wasm)).stdout, "");
});

test("a panic names its place, and keeps the output before it", async () => {
  const { stdout, stderr, exitCode } = await run(compiler.compile("println(1);\nprintln([1][len([1])]);").wasm);
  assert.deepEqual([stdout, exitCode], ["1\n", 101]);
  assert.match(stderr, /^panic at main\.affine:2:\d+: index out of bounds: 1 of 1\n$/);
});

test("endless recursion is a stack overflow", async () => {
  const { wasm } = compiler.compile("fn depth(n: Int) -> Int = depth(n + 1) - depth(n + 2);\nprintln(depth(0));");
  const { stderr, exitCode } = await run(wasm);
  assert.match(stderr, /^stack overflow/);
  assert.equal(exitCode, 101);
});

test("a library builds, exports its functions, and has nothing to run", async () => {
  const { wasm } = compiler.compile("pub fn next(n: Int) -> Int = n ^ 1;");
  assert.ok(WebAssembly.Module.exports(new WebAssembly.Module(wasm)).some(({ name }) => name === "next"));
  const { stdout, stderr, exitCode } = await run(wasm);
  assert.deepEqual([stdout, exitCode], ["", 2]);
  assert.match(stderr, /^nothing to run: .* library\n$/);
});

test("wrong arguments are the caller's mistake, and not a crash", () => {
  for (const sources of [
    undefined,
    7,
    { "other.affine": "" },
    { "main.affine": 7 },
    { "main.affine": "", "a\0": "" },
  ]) {
    assert.throws(() => compiler.compile(sources), TypeError);
  }
  assert.throws(() => compiler.emit("assembly", HELLO), /choose from tokens, ast, types, ir, wat/);
});

test("after a trap inside the compiler, the next compile works", () => {
  const nested = `println(${"(".repeat(100)}1${")".repeat(100)});`;
  const expected = compiler.compile(nested).wasm;
  const crashes = [];
  // Starts with no stack left, and tries again with one more frame's worth until the compiler has room.
  function compileOnFullStack() {
    try {
      return compileOnFullStack();
    } catch (error) {
      if (error instanceof CompilerCrash) crashes.push(error);
      return compiler.compile(`${nested} // An edit, so that nothing comes from the cache.`).wasm;
    }
  }
  assert.deepEqual(compileOnFullStack(), expected);
  assert.match(crashes.at(-1).message, /^The compiler crashed on this program \(RangeError/);
  assert.deepEqual(compiler.compile(nested).wasm, expected);
});

test("the facts of ownership follow each variable from its creation to its drop", () => {
  const { variables, diagnostics } = compiler.ownership(`struct Lock { id: Int }
impl Drop for Lock { fn drop(mut self) {} }
fn work(@linear turns: Int) {
  let mut lock = Lock { id: 1 };
  let id = &mut lock.id;
  *id = turns;
  lock.id = 2;
  let seen = &lock;
  let count = seen.id;
  if count > 0 { lock; }
  println(count);
}`);
  assert.deepEqual(diagnostics, []);
  const inWork = variables.filter((variable) => variable.function === "work");
  assert.deepEqual(
    inWork.map(({ name, kind, type, span, scopeEnd }) => [name, kind, type, span.line, scopeEnd.span.line]),
    [
      ["turns", "linear", "Int", 3, 12],
      ["lock", "resource", "Lock", 4, 12],
      ["id", "reference", "mut Int", 5, 12],
      ["seen", "reference", "ref Lock", 8, 12],
      ["count", "value", "Int", 9, 12],
    ],
  );
  assert.deepEqual(
    inWork[1].events.map((event) => [
      event.kind,
      event.place,
      event.span.line,
      event.lastUse?.span.line ?? event.conditional,
    ]),
    [
      ["borrow_mut", "lock.id", 5, 6],
      ["assign", "lock.id", 7, undefined],
      ["borrow", "lock", 8, 9],
      ["move", "lock", 10, undefined],
      ["drop", "lock", 12, true],
    ],
  );
});

test("the facts outlast an error of ownership, and leave out a function with any other", () => {
  const { variables, diagnostics } = compiler.ownership(`type File = own { fd: Int }
fn twice(file: File) { file; file; }
fn broken(n: Int) -> Int = n + missing;`);
  assert.deepEqual(diagnostics.map(({ code }) => code).sort(), ["E0201", "E0501"]);
  assert.deepEqual(
    variables.map(({ name, events }) => [name, events.map(({ kind }) => kind)]),
    [["file", ["move", "move"]]],
  );
  assert.deepEqual(compiler.ownership("fn (").variables, []);
});
