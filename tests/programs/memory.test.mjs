// Memory that is refused gives a diagnostic, and a compiler that stays in use asks for no more of it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LanguageService, workspaceOf } from "affinescript-playground";
import { buildSync } from "esbuild";
import { compiler } from "./support/compilers.mjs";
import { folderWith } from "./support/native.mjs";
import { built, MEMORY_ALLOWED, runLimited } from "./support/plain.mjs";
import { each, PLACES, SHAPES } from "./support/shapes.mjs";

const Compiler = compiler.constructor;
const PAGE_BYTES = 65_536;
const OUT_OF_MEMORY = [["E0902", "the compiler ran out of memory on this program", "main.affine"]];
const errorsOf = (diagnostics) => diagnostics.map(({ code, message, span }) => [code, message, span.file]);

const SOURCE = readFileSync("examples/state.affine", "utf8");

// The results of a command as each of its allocations fails in turn. The first few come before it has a compiler.
function* failuresOf(folder, args) {
  for (let failing = 1; ; failing++) {
    const command = [built("failing-malloc/affinescript"), ...args];
    const result = runLimited(folder, "-c 0", command, { FAILING_ALLOCATION: failing });
    if (result.status === 0) return assert.ok(failing > 5);
    if (failing > 2 || result.status !== 2) yield result;
    else assert.equal(result.stderr, "affinescript: out of memory\n");
  }
}

for (const args of [
  ["build", "main.affine", "-o", "old"],
  ["emit", "wat", "main.affine"],
  ["fmt", "main.affine"],
]) {
  test(`each allocation of \`${args[0]}\` fails in turn, and no file is harmed`, () => {
    const files = { "main.affine": `\n\n${SOURCE}`, old: "old" };
    const folder = folderWith(files);
    for (const { status, stderr } of failuresOf(folder, args)) {
      assert.equal(status, 1);
      assert.match(stderr, /^error\[E0902\]: the compiler ran out of memory/);
      for (const [name, text] of Object.entries(files)) assert.equal(readFileSync(join(folder, name), "utf8"), text);
    }
  });
}

test("each allocation of `check --json` fails in turn", () => {
  for (const { stdout } of failuresOf(folderWith({ "main.affine": SOURCE }), ["check", "main.affine", "--json"])) {
    assert.deepEqual(errorsOf(JSON.parse(stdout).diagnostics), OUT_OF_MEMORY);
  }
});

test("a file of 100 MB is refused in bounded memory", () => {
  const source = "let _x = 1;\n".repeat(9_000_000);
  const command = [built("affinescript"), "check", "main.affine"];
  const { stderr } = runLimited(folderWith({ "main.affine": source }), `-v ${MEMORY_ALLOWED}`, command);
  assert.match(stderr, /^error\[E0902\]: this file is larger/);
  const { memory, compiler: fresh } = watchedCompiler();
  assert.match(fresh.compile(source).diagnostics[0].message, /^this file is larger/);
  assert.ok(memory.buffer.byteLength < MEMORY_ALLOWED * 1024);
});

const [{ text: code }] = buildSync({
  entryPoints: ["web/memory-limit.ts"],
  bundle: true,
  format: "esm",
  write: false,
}).outputFiles;
const { withMemoryLimit } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
const COMPILER_BYTES = readFileSync(built("affinescript.wasm"));
const compilerWithin = (bytes) =>
  new Compiler({ ...compiler.modules, compiler: new WebAssembly.Module(withMemoryLimit(COMPILER_BYTES, bytes)) });

function watchedCompiler() {
  const { Instance } = WebAssembly;
  const instances = [];
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, given) => instances[instances.push(new Instance(...given)) - 1],
  });
  try {
    return { compiler: new Compiler(compiler.modules), memory: instances[0].exports.memory };
  } finally {
    WebAssembly.Instance = Instance;
  }
}

const FIRST_BYTES = watchedCompiler().memory.buffer.byteLength;
const loops = (count) => PLACES["in a loop"](SHAPES.loops[1](count));

test("the wasm compiler is refused memory ever later, and works again afterwards", () => {
  const source = loops(800);
  let refusals = 0;
  for (let bytes = FIRST_BYTES; ; bytes += 8 * PAGE_BYTES, refusals++) {
    const limited = compilerWithin(bytes);
    const { wasm, diagnostics } = limited.compile(source);
    if (wasm) break;
    assert.deepEqual(errorsOf(diagnostics), OUT_OF_MEMORY);
    assert.match(limited.renderDiagnostics(), /^error\[E0902\]/);
    assert.deepEqual(limited.compile(SOURCE).wasm, compiler.compile(SOURCE).wasm);
  }
  assert.ok(refusals > 5);
});

test("each of the library's questions reports a lack of memory", () => {
  const limited = compilerWithin(FIRST_BYTES);
  for (const source of [loops(20_000), " ".repeat(FIRST_BYTES)]) {
    const service = new LanguageService(limited, workspaceOf({ "main.affine": source }));
    const results = [
      limited.check(source),
      limited.format(source),
      limited.ownership(source),
      limited.checks(source),
      limited.checkFragment("1", { sources: source }),
      { diagnostics: service.diagnostics("main.affine") },
    ];
    for (const { diagnostics } of results) assert.deepEqual(errorsOf(diagnostics), OUT_OF_MEMORY);
    assert.equal(service.hover({ file: "main.affine", line: 2, column: 4 }), null);
  }
});

// Each edit brings new names and types to one file, and every seventh leaves it broken.
function edit(files, number) {
  const body = `let v${number} = #{ field${number}: ${number} }; v${number}.field${number}`;
  const padding = each(number % 5, (i) => `fn _spare${number}_${i}() {}`);
  const text = [
    `use util; ${padding} fn main() { println(util::value() + { ${body} }); }`,
    `use deep; ${padding} pub fn value() -> Int { ${body} + deep::value() }`,
    `${padding} pub fn value() -> Int { ${body} }`,
  ][number % 3];
  files[["main.affine", "util.affine", "deep.affine"][number % 3]] =
    number % 7 === 6 ? text.slice(0, -(number % 40)) : text;
}

test("after 10,000 edits, the result is that of a fresh compiler, and memory has not grown", () => {
  const { compiler: used, memory } = watchedCompiler();
  const files = {};
  let settled;
  for (let number = 0; number <= 10_000; number++) {
    edit(files, number);
    if (number % 97 === 0 || number === 10_000)
      assert.deepEqual(used.compile(files), new Compiler(compiler.modules).compile(files));
    else used.check(files);
    if (number === 1000) settled = memory.buffer.byteLength;
  }
  assert.equal(memory.buffer.byteLength, settled);
});
