// Huge code that the optimiser works on builds in bounded memory, and means what it does without the optimiser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LanguageService, workspaceOf } from "affinescript-playground";
import { assertSameBytes, build, compiler } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";
import { folderWith } from "./support/native.mjs";
import { built, MEMORY_ALLOWED, runLimited } from "./support/plain.mjs";
import { PLACES, SHAPES } from "./support/shapes.mjs";

function buildInBoundedMemory(source) {
  const folder = folderWith({ "main.affine": source });
  const command = [built("affinescript"), "build", "main.affine", "-o", "main.wasm"];
  assert.deepEqual(runLimited(folder, `-v ${2 * MEMORY_ALLOWED}`, command), { status: 0, stdout: "", stderr: "" });
  return readFileSync(join(folder, "main.wasm"));
}

for (const [name, [size, generate]] of Object.entries(SHAPES)) {
  test(`${size} ${name}, in a loop and in a recursive function`, async () => {
    const sources = Object.values(PLACES).map((place) => place(generate(size)));
    const modules = sources.map(buildInBoundedMemory);
    assertSameBytes(build(sources[0]), modules[0], "the native and the wasm compiler give different bytes");
    const expected = await execute(build(sources[0], { unoptimised: true }), "x\n");
    assert.match(expected.stdout, /^-?\d+\n$/);
    for (const wasm of modules) assert.deepEqual(await execute(wasm, "x\n"), expected);
  });
}

test("the formatter and the language service take a sum of 10,000 terms", () => {
  const [size, generate] = SHAPES["terms of a sum"];
  const { text } = compiler.format(PLACES["in a loop"](generate(size)));
  assert.equal(compiler.format(text).text, text);
  const service = new LanguageService(compiler, workspaceOf({ "main.affine": text }));
  const place = { file: "main.affine", line: 3, column: "  for n".length };
  assert.equal(service.references(place).length, size + 1);
  assert.equal(service.rename(place, "number").edits.length, size + 1);
});
