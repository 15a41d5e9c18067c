// The native and the wasm compiler, held to each other.
import assert from "node:assert/strict";
import { loadCompiler } from "affinescript-playground";
import { buildNatively } from "./native.mjs";

export const compiler = await loadCompiler();

export function assertSameBytes(actual, expected, message) {
  assert.ok(actual && Buffer.compare(actual, expected) === 0, message);
}

/** Builds a correct program with the wasm compiler. */
export function build(source, options) {
  const { wasm } = compiler.compile(source, options);
  if (!wasm) assert.fail(`the program does not build:\n${compiler.renderDiagnostics()}`);
  return wasm;
}

/** Builds a correct program with both compilers. The native one goes first, since it explains a crash better. */
export function buildWithBoth(source, options) {
  const native = buildNatively(source, options);
  assert.ok(native.wasm, `the program does not build:\n${native.stderr}`);
  assertSameBytes(build(source, options), native.wasm, "the native and the wasm compiler give different bytes");
  return native.wasm;
}
