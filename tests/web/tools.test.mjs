// Tests the seam between the compiler's module and its tools.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { loadCompiler, run } from "affinescript-playground";
import { buildWithBoth, compiler } from "../programs/support/compilers.mjs";

const alone = await loadCompiler(undefined, { tools: false });

test("the tools give all that the compiler imports from them", () => {
  const given = WebAssembly.Module.exports(compiler.modules.tools).map(({ name }) => name);
  const wanted = WebAssembly.Module.imports(compiler.modules.compiler).map(({ name }) => name);
  assert.deepEqual(
    wanted.filter((name) => !given.includes(name)),
    ["host_read_float"],
  );
});

test("without its tools, the compiler builds each example to the same bytes", () => {
  const names = readdirSync("examples").filter((name) => name.endsWith(".affine"));
  assert.ok(names.length > 10);
  for (const name of names) {
    const source = readFileSync(`examples/${name}`, "utf8");
    for (const options of [{}, { tests: true }, { trace: true }, { unoptimised: true }, { sourceMap: true }]) {
      assert.deepEqual(alone.compile(source, options), compiler.compile(source, options), name);
    }
  }
});

test("without its tools, the compiler reports errors, and says what else would need them", () => {
  assert.equal(alone.compile("println(absent);").diagnostics[0].code, "E0201");
  assert.match(alone.renderDiagnostics(), /^error\[E0201\]/);
  for (const use of [() => alone.format("1"), () => alone.ownership(""), () => alone.compile("1;", { debug: true })]) {
    assert.throws(use, { name: "MissingTools", message: /Leave `tools: false` out/ });
    assert.ok(alone.compile("println(1);").wasm);
  }
});

test("tools that cannot be found are named", async () => {
  await assert.rejects(loadCompiler(undefined, { tools: new URL("absent.wasm", import.meta.url) }), /absent\.wasm/);
});

test("the engine reads a literal as the native compiler does, even far past the twentieth digit", async () => {
  const midpoint = `${2n ** 53n + 1n}.${"0".repeat(800)}`;
  const source = `println([${midpoint}, ${midpoint}1, 2.470_328_229_206_232_8e-324, 1e-999]);`;
  const { stdout } = await run(buildWithBoth(source));
  assert.equal(stdout, "[9007199254740992.0, 9007199254740994.0, 5e-324, 0.0]\n");
});
