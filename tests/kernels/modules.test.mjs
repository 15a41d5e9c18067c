import assert from "node:assert/strict";
import { test } from "node:test";
import binaryen from "binaryen";
import { portableFeatures } from "../../playground/workers/binaryen-features.mjs";
import { Program, readTestFile } from "./host.mjs";

for (const [name, mostBytes] of Object.entries({ hello_bytes: 200, hello_line: 250 })) {
  test(`${name} imports one function and takes at most ${mostBytes} bytes`, () => {
    const program = new Program({ name, pace: 5 });
    program.kernels._start();
    assert.equal(program.output(1), "Hello, world!\n");
    const bytes = readTestFile(`${name}.wasm`);
    assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(bytes)), [
      { module: "wasi_snapshot_preview1", name: "fd_write", kind: "function" },
    ]);
    assert.ok(bytes.length <= mostBytes, `it takes ${bytes.length} bytes`);
  });
}

test("every kind of relocation gives working code", () => {
  const { swap, count } = new Program({ name: "relocations" }).kernels;
  assert.deepEqual(swap(1, 2n), [2n, 1]);
  assert.deepEqual([count(), count()], [7, 14]);
});

function rewritten(module) {
  module.setFeatures(portableFeatures(binaryen));
  assert.ok(module.validate());
  const bytes = module.emitBinary();
  module.dispose();
  return bytes;
}

for (const name of ["all", "hello_line", "instructions", "relocations"]) {
  test(`binaryen reads the same module from the text and the bytes of "${name}"`, () => {
    const assembled = rewritten(binaryen.parseText(readTestFile(`${name}.wat`).toString()));
    // Binaryen orders types differently after reading text, so both sides go through its binary reader last.
    const [fromText, fromBytes] = [assembled, readTestFile(`${name}.wasm`)].map((bytes) =>
      rewritten(binaryen.readBinary(bytes)),
    );
    assert.ok(Buffer.from(fromText).equals(fromBytes));
  });
}
