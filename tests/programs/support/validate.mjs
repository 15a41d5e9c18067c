// Binaryen as an independent judge of what the compiler writes.
import assert from "node:assert/strict";
import binaryen from "binaryen";
import { portableFeatures } from "../../../playground/workers/binaryen-features.mjs";

const FEATURES = portableFeatures(binaryen);

// Binaryen prints its reasons itself, and what it throws is no Error.
function assertValid(what, read) {
  let module;
  try {
    module = read();
  } catch {
    assert.fail(`binaryen cannot read the ${what}`);
  }
  module.setFeatures(FEATURES);
  const valid = module.validate();
  module.dispose();
  assert.ok(valid, `binaryen rejects the ${what}`);
}

export function assertValidBinary(wasm) {
  assertValid("module", () => binaryen.readBinary(wasm, FEATURES));
}

export function assertValidText(wat) {
  assertValid("WAT", () => binaryen.parseText(wat, FEATURES));
}

/** The module as `wasm-opt -O3` leaves it. */
export function optimisedByBinaryen(wasm) {
  const module = binaryen.readBinary(wasm, FEATURES);
  module.setFeatures(FEATURES);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  module.optimize();
  const optimised = module.emitBinary();
  module.dispose();
  return optimised;
}
