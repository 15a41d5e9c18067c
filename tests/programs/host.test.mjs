// Values that cross between JavaScript and a program, through `extern fn`s and exported `pub fn`s.
import assert from "node:assert/strict";
import { test } from "node:test";
import { instantiate, MissingImports, ProgramEnded, run } from "affinescript-playground";
import { build, buildWithBoth, compiler } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";
import { assertValidBinary, assertValidText } from "./support/validate.mjs";

// A debug build exits with an error if it leaks or frees twice.
const debugBuild = (source) => buildWithBoth(source, { debug: true });
const importsOf = (wasm) => WebAssembly.Module.imports(new WebAssembly.Module(wasm));
const exportsOf = (wasm) => WebAssembly.Module.exports(new WebAssembly.Module(wasm)).map(({ name }) => name);

const SAMPLES = [
  ["Int", [0n, -(2n ** 63n), 2n ** 63n - 1n]],
  ["Float", [-0, 0.1, Number.NaN, -Infinity]],
  ["Bool", [true, false]],
  ["String", ["", "\uFEFFé\0😀", "x".repeat(3_000_000)]],
  ["()", [undefined]],
  ["Thing", [{ any: "object" }, 0, "text"]],
  ["[Int]", [[], [1n, -2n]]],
  ["[Float]", [[1.5, -0]]],
  ["[Bool]", [[true, false, true]]],
  ["[()]", [[undefined, undefined]]],
  ["[Thing]", [[Math, JSON]]],
  ["[[String]]", [[[], ["a", ""]], Array.from({ length: 2000 }, (_, i) => [`${i}`.repeat(500)])]],
];

for (const [type, values] of SAMPLES) {
  test(`${type} goes into an export, out to an import and all the way back`, async () => {
    const wasm = debugBuild(`
      extern type Thing;
      extern fn echo(before: Int, value: ${type}, after: Bool) -> ${type} / IO;
      pub fn through(value: ref ${type}, after: Bool) -> ${type} = echo(7, value, after);`);
    assertValidBinary(wasm);
    let seen;
    const echo = (...given) => {
      seen = given;
      return given[1];
    };
    const { exports } = await instantiate(wasm, { imports: { echo } });
    for (const value of values) {
      assert.deepEqual(exports.through(value, true), value);
      assert.deepEqual(seen, [7n, value, true]);
    }
  });
}

test("a generic import has each of its types, also as a value, and nothing leaks", async () => {
  const source = `
    extern fn twice[T](value: T) -> [T] / IO;
    extern fn sqrt(text: String) -> Int;
    fn both[T](value: T) -> [[T]] { let f = twice; f(twice(value)) }
    println(twice(1)); println(twice(true)); println(twice(0.5)); println(both("a" ++ show(1)));
    println(sqrt("four" ++ "!"));`;
  const imports = { twice: (value) => [value, value], sqrt: (text) => text.length };
  const stdout = '[1, 1]\n[true, true]\n[0.5, 0.5]\n[["a1", "a1"], ["a1", "a1"]]\n5\n';
  assert.deepEqual(await run(debugBuild(source), { imports }), { stdout, stderr: "", exitCode: 0 });
  assertValidText(compiler.emit("wat", source).text);
});

test("calls of exports, refused ones too, leave nothing behind", async (t) => {
  const wasm = debugBuild(`
    pub fn grow(rows: [[String]], extra: ref String, _unused: String) -> [[String]] = rows ++ [[extra, "static"]];
    fn main() {}`);
  const made = t.mock.method(WebAssembly, "instantiate");
  const { exports } = await instantiate(wasm);
  for (let i = 0; i < 100; i++) {
    assert.deepEqual(exports.grow([["a"]], "b", "c"), [["a"], ["b", "static"]]);
    assert.throws(() => exports.grow([["a"]], "b", 1), TypeError);
  }
  // The end of a debug build's `_start` checks the heap.
  (await made.mock.calls[0].result).exports._start();
});

test("scalars keep the plain ABI, and a Bool from a bare host is checked", async () => {
  const wasm = build("extern fn test(n: Int, x: Float) -> Bool;\npub fn ask(n: Int) -> Bool = test(n, 0.5);");
  const panic = () => assert.fail("panicked");
  const env = { test: (n, x) => Number(n) * x };
  const host = { env, wasi_snapshot_preview1: { fd_write: panic, proc_exit: panic } };
  const { exports } = (await WebAssembly.instantiate(wasm, host)).instance;
  assert.deepEqual(Object.keys(exports), ["memory", "ask"]);
  assert.equal(exports.ask(2n), 1);
  assert.throws(() => exports.ask(4n), /panicked/);
});

test("what is not called is not imported, and costs nothing", () => {
  const hello = 'fn main() { println("hello"); }\n';
  const wasm = build(`${hello}extern fn alert(text: String) / IO;\nfn unused() { alert("a"); }`);
  assert.deepEqual(wasm, build(hello));
  assert.ok(importsOf(wasm).every(({ module }) => module !== "env"));
  assert.deepEqual(WebAssembly.Module.customSections(new WebAssembly.Module(wasm), "affine.host"), []);
});

test("only functions whose types can cross are exported", () => {
  const wasm = build(`
    pub fn plain(n: Int) -> Int = n;
    pub fn letter() -> Char = 'a';
    pub fn pair() -> (Int, Int) = (1, 2);
    pub fn bump(n: mut Int) { n += 1; }
    pub extern fn outside();`);
  assert.deepEqual(exportsOf(wasm), ["memory", "plain"]);
});

test("missing imports are named, by the library and by the command line", async () => {
  const source = "extern fn ring(); extern fn toString(); extern fn given();\nring(); toString(); given();";
  for (const start of [run, instantiate]) {
    const error = await start(build(source), { imports: { given() {} } }).catch((thrown) => thrown);
    assert.ok(error instanceof MissingImports);
    assert.deepEqual(error.names.toSorted(), ["ring", "toString"]);
    assert.match(error.message, /`ring`/);
  }
  const { status, stderr } = affinescript(folderWith({ "main.affine": source }), ["run", "main.affine"]);
  assert.equal(status, 2);
  assert.match(stderr, /needs .*`ring`.* from its host/);
});

for (const [type, value, complaint] of [
  ["Int", 1.5, /must be an Int .*, but is 1\.5/],
  ["Int", 2 ** 53, /must be an Int/],
  ["Int", 2n ** 63n, /but is 9223372036854775808n/],
  ["Float", "1", /must be a Float .*, but is a string/],
  ["Bool", 1, /must be a Bool/],
  ["String", "\uD800", /lone surrogates/],
  ["String", Promise.resolve(""), /but is an object/],
  ["Thing", undefined, /must be a handle/],
  ["[Int]", "12", /must be an array/],
  ["[[Int]]", [[1], [2, null]], /at index 1 at index 1 must be an Int/],
]) {
  test(`a wrong ${type} is refused: ${complaint.source}`, async () => {
    const wasm = build(`extern type Thing;\nextern fn get() -> ${type} / IO;
      pub fn take(_value: ${type}) -> Int = 1;
      println("before"); get(); println("after");`);
    const imports = { get: () => value };
    const { stdout, stderr, exitCode } = await run(wasm, { imports });
    assert.deepEqual([stdout, exitCode], ["before\n", 101]);
    assert.match(stderr, /^panic at main\.affine:2:11: the result of `get` /);
    assert.match(stderr, complaint);
    const { exports } = await instantiate(wasm, { imports });
    assert.throws(() => exports.take(value), { name: "TypeError", message: complaint });
  });
}

test("an export takes numbers and typed arrays, counts its arguments, and keeps state and output", async () => {
  const { exports, output } = await instantiate(
    build(`const mut TOTAL: Int = 0;
      pub fn add(items: [Int]) -> Int { for n in items { TOTAL += n; } println(TOTAL); TOTAL }`),
  );
  assert.equal(exports.add([1, 2n]), 3n);
  assert.throws(() => exports.add(), /`add` takes 1 argument, but was given 0/);
  assert.equal(exports.add(new Uint8Array([4])), 7n);
  assert.deepEqual(output, { stdout: "3\n7\n", stderr: "" });
});

test("an import that must not return panics if it does", async () => {
  const { stderr, exitCode } = await run(build("extern fn stop() -> Never;\nstop();"), { imports: { stop() {} } });
  assert.equal(exitCode, 101);
  assert.match(stderr, /the result of `stop` must be no value/);
});

test("a String that is not UTF-8 does not reach the host", async () => {
  const { exports } = await instantiate(build("pub fn half(text: String) -> String = text[:1];"));
  assert.throws(() => exports.half("é"), /panic at main\.affine:1:8: .* not UTF-8/);
});

test("a handle keeps its identity until the host releases it", async () => {
  const { exports, release } = await instantiate(
    debugBuild(`extern type Node;
      const mut KEPT: [Node] = [];
      pub fn keep(node: Node) -> String { KEPT = [node]; show(node) }
      pub fn is_kept(node: Node) -> Bool = KEPT[0] == node;
      pub fn kept() -> Node = KEPT[0];`),
  );
  const node = {};
  assert.equal(exports.keep(node), "Node(1)");
  assert.equal(exports.kept(), node);
  assert.deepEqual([exports.is_kept(node), exports.is_kept({})], [true, false]);
  release(node);
  assert.throws(() => exports.kept(), /a handle that the host has released/);
});

test("an import may call back, but cannot carry on after a panic that it caught", async () => {
  const wasm = build(`extern fn ask(n: Int) -> String / IO;
    pub fn outer(n: Int) -> String = "<" ++ ask(n) ++ ">";
    pub fn inner(n: Int) -> String = show(10 / n);`);
  const ask = (n) => {
    try {
      return exports.inner(n);
    } catch {
      return "caught";
    }
  };
  const { exports } = await instantiate(wasm, { imports: { ask } });
  assert.equal(exports.outer(2), "<5>");
  const ending = { name: "ProgramEnded", exitCode: 101, message: /^panic at main\.affine:3:\d+: division by zero$/ };
  assert.throws(() => exports.outer(0), ending);
  assert.throws(() => exports.inner(1), ProgramEnded);
});

test("an import's own error travels on to the caller", async () => {
  const error = new Error("the host's own");
  const fail = () => {
    throw error;
  };
  await assert.rejects(run(build("extern fn fail();\nfail();"), { imports: { fail } }), error);
});
