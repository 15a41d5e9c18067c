// The command line, as a script would use it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compiler } from "./support/compilers.mjs";
import { affinescript, buildNatively, folderWith } from "./support/native.mjs";

const HELLO = 'fn main() {\n  println("hello");\n}\n';
const MISTYPED = 'fn main() {\n  let _é: Int = "one";\n}\n';
const MISSPELT = "fn main() {\n  let = 1;\n}\n";

function withSource(source, args, input) {
  return affinescript(folderWith({ "main.affine": source }), args, input);
}

test("check is silent about a correct program", () => {
  assert.deepEqual(withSource(HELLO, ["check", "main.affine"]), { status: 0, stdout: "", stderr: "" });
  assert.deepEqual(JSON.parse(withSource(HELLO, ["check", "main.affine", "--json"]).stdout), { diagnostics: [] });
});

test("check shows an error on standard error, without colour when that is no terminal", () => {
  const { status, stdout, stderr } = withSource(MISTYPED, ["check", "main.affine"]);
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  assert.match(stderr, /^error\[E0301\]: .+\n {2}--> main\.affine:2:17\n/);
  assert.match(stderr, / 2 \| {3}let _é: Int = "one";\n/);
  assert.match(stderr, / {3}\| {17}\^{5}/);
  assert.ok(!stderr.includes("\x1b"));
});

test("a warning does not fail check", () => {
  const { status, stderr } = withSource("fn main() { let unused = 1; }", ["check", "main.affine"]);
  assert.equal(status, 0);
  assert.match(stderr, /^warning\[W0001\]/);
});

test("check --json names the file as it was given, and counts columns in characters", () => {
  const name = 'my "prögram".affine';
  const { status, stdout } = affinescript(folderWith({ [name]: MISTYPED }), ["check", name, "--json"]);
  const [diagnostic] = JSON.parse(stdout).diagnostics;
  assert.equal(status, 1);
  assert.deepEqual(Object.keys(diagnostic).sort(), ["code", "help", "labels", "message", "notes", "severity", "span"]);
  assert.deepEqual(diagnostic.span, { file: name, line: 2, column: 17, endLine: 2, endColumn: 22 });
});

test("a file that is not UTF-8 is an error", () => {
  const source = Buffer.from('fn main() { println("caf\xE9"); }', "latin1");
  const { status, stdout } = withSource(source, ["check", "main.affine", "--json"]);
  const codes = JSON.parse(stdout).diagnostics.map(({ code }) => code);
  assert.deepEqual({ status, codes }, { status: 1, codes: ["E0005"] });
});

for (const args of [
  [],
  ["frobnicate", "main.affine"],
  ["check"],
  ["check", "main.affine", "--frobnicate"],
  ["build", "main.affine", "-o"],
  ["emit", "main.affine"],
  ["emit", "poetry", "main.affine"],
]) {
  test(`bad usage: affinescript ${args.join(" ")}`, () => {
    const { status, stdout, stderr } = withSource(HELLO, args);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
    assert.notEqual(stderr, "");
  });
}

for (const args of [
  ["check", "absent.affine"],
  ["run", "absent.affine"],
  ["build", "main.affine", "-o", "absent/out.wasm"],
]) {
  test(`a path that cannot be used is named: affinescript ${args.join(" ")}`, () => {
    const { status, stderr } = withSource(HELLO, args);
    assert.equal(status, 2);
    assert.ok(stderr.includes(args.at(-1)), stderr);
  });
}

test("a folder is not a readable file", () => {
  assert.equal(withSource(HELLO, ["check", "."]).status, 2);
});

test("a failed build leaves the old output whole, and a good one replaces it", () => {
  const old = "old".repeat(10_000);
  const folder = folderWith({ "bad.affine": MISTYPED, "good.affine": HELLO, "out.wasm": old });
  assert.equal(affinescript(folder, ["build", "bad.affine", "-o", "out.wasm"]).status, 1);
  assert.equal(readFileSync(join(folder, "out.wasm"), "utf8"), old);
  assert.equal(affinescript(folder, ["build", "good.affine", "-o", "out.wasm"]).status, 0);
  assert.ok(WebAssembly.validate(readFileSync(join(folder, "out.wasm"))));
  assert.deepEqual(readdirSync(folder).sort(), ["bad.affine", "good.affine", "out.wasm"]);
});

test("run passes on the program's streams and status", () => {
  const source = `
    loop {
      let Ok(line) = read_line() else { break; };
      println("<\${line}>");
    }
    eprint("done");
    exit(3);`;
  const long = "é".repeat(100_000);
  const result = withSource(source, ["run", "main.affine", "--", "--json", "extra"], `one\r\n${long}\nlast`);
  assert.deepEqual(result, { status: 3, stdout: `<one>\n<${long}>\n<last>\n`, stderr: "done" });
});

test("run keeps all the output from before a panic, and names the file", () => {
  const folder = folderWith({ "faulty.affine": 'for i in 0..50000 { println(i); }\n  panic("enough");\n' });
  assert.deepEqual(affinescript(folder, ["run", "faulty.affine"]), {
    status: 101,
    stdout: Array.from({ length: 50000 }, (_, i) => `${i}\n`).join(""),
    stderr: "panic at faulty.affine:2:3: enough\n",
  });
  assert.deepEqual(readdirSync(folder), ["faulty.affine"]);
});

test("run says so when the stack or the memory runs out", () => {
  const deep = "fn deep(n: Int) -> Int = deep(n + 1) / 2 - deep(n + 2);\nprintln(deep(0));";
  const greedy = "let items = [1; 1 << 40];\nprintln(items[1 << 32]);";
  for (const [source, words] of [
    [deep, /stack/],
    [greedy, /memory/],
  ]) {
    const { status, stderr } = withSource(source, ["run", "main.affine"]);
    assert.notEqual(status, 0);
    assert.match(stderr, words);
    assert.equal(stderr.trimEnd().split("\n").length, 1, stderr);
  }
});

test("run does not start a program that has errors", () => {
  const { status, stdout, stderr } = withSource('println("started");\nprintln(absent);', ["run", "main.affine"]);
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  assert.match(stderr, /E0201/);
});

for (const { stage, mentions, survives } of [
  { stage: "tokens", mentions: "println", survives: [MISSPELT, MISTYPED] },
  { stage: "ast", mentions: "println", survives: [MISTYPED] },
  { stage: "types", mentions: "main", survives: [] },
  { stage: "ir", mentions: "call write_output", survives: [] },
  { stage: "wat", mentions: "(module", survives: [] },
]) {
  test(`emit ${stage} needs only its own stage to succeed`, () => {
    const { status, stdout } = withSource(HELLO, ["emit", stage, "main.affine"]);
    assert.equal(status, 0);
    assert.ok(stdout.includes(mentions), stdout);
    assert.equal(stdout, compiler.emit(stage, HELLO).text);
    for (const source of [MISSPELT, MISTYPED]) {
      assert.equal(withSource(source, ["emit", stage, "main.affine"]).status, survives.includes(source) ? 0 : 1);
    }
  });
}

test("a program imports only what it uses, and runs under another WASI host", () => {
  const { wasm } = buildNatively(HELLO);
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(wasm)), [
    { module: "wasi_snapshot_preview1", name: "fd_write", kind: "function" },
  ]);
  const host = `
    const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
    const compiled = new WebAssembly.Module(require("node:fs").readFileSync(0));
    wasi.start(new WebAssembly.Instance(compiled, wasi.getImportObject()));`;
  const { status, stdout } = spawnSync(process.execPath, ["-e", host], { input: wasm, encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "hello\n" });
});

test("a library exports its public functions that are not generic", async () => {
  const { wasm } = buildNatively(`
    pub fn mix(a: Int, b: Int) -> Int = hidden(a) ^ b;
    pub fn mean(a: Float, b: Float) -> Float = (a + b) / 2.0;
    pub fn choose(first: Bool) -> Bool = !same(first);
    pub fn same[T](value: T) -> T = value;
    fn hidden(n: Int) -> Int = n << 40;`);
  const panic = () => {
    throw new Error("panicked");
  };
  const host = { fd_write: panic, proc_exit: panic };
  const { exports } = (await WebAssembly.instantiate(wasm, { wasi_snapshot_preview1: host })).instance;
  assert.equal(exports.mix(3n, 5n), (3n << 40n) ^ 5n);
  assert.equal(exports.mean(1, 2), 1.5);
  assert.deepEqual([exports.choose(0), exports.choose(1)], [1, 0]);
  assert.throws(() => exports.choose(2), /panicked/);
  assert.deepEqual([exports.hidden, exports.same, exports._start], [undefined, undefined, undefined]);
});

test("build does not write a module over a source file", () => {
  const folder = folderWith({ "main.affine": HELLO, script: HELLO });
  for (const [file, output] of [
    ["main.affine", "./main.affine"],
    ["script", "script"],
  ]) {
    assert.equal(affinescript(folder, ["build", file, "-o", output]).status, 2);
    assert.equal(readFileSync(join(folder, file), "utf8"), HELLO);
  }
});

test("a lone carriage return ends a comment", () => {
  assert.equal(withSource("println(1); // one\rprintln(2);", ["run", "main.affine"]).stdout, "1\n2\n");
});
