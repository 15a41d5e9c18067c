// Holds a built module to what its source expects: an outcome for a program, or exports for a library.
import assert from "node:assert/strict";
import { execute } from "./execute.mjs";
import { assertOutcome } from "./expectations.mjs";
import { assertValidBinary } from "./validate.mjs";

export async function checkModule(wasm, expected) {
  assertValidBinary(wasm);
  if (!expected.exports) return assertOutcome(await execute(wasm, expected.stdin), expected);
  const names = WebAssembly.Module.exports(new WebAssembly.Module(wasm)).map(({ name }) => name);
  for (const name of expected.exports) assert.ok(names.includes(name), `${name} is not among ${names}`);
  assert.ok(!names.includes("_start"), "a library has nothing to start");
}
