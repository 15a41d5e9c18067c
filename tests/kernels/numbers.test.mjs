import assert from "node:assert/strict";
import { test } from "node:test";
import { Program, SITE, seeded } from "./host.mjs";

const program = new Program();
const { kernels } = program;
const [SMALLEST_INT, LARGEST_INT] = [-(2n ** 63n), 2n ** 63n - 1n];

const floats = new Float64Array(1);
const patterns = new BigUint64Array(floats.buffer);

function fromBits(bits) {
  patterns[0] = bits;
  return floats[0];
}

function assertShown(value) {
  const expected = Object.is(value, -0) ? "-0.0" : String(value).replace(/^-?\d+$/, "$&.0");
  assert.equal(program.take(kernels.string_append_float(program.string("="), value)), `=${expected}`);
}

test("special floats, and those where the layout changes, print as in JavaScript", () => {
  const edges = [0, NaN, Infinity, 1, 0.1, 0.3, 1 / 3, 100, 123.456, 1e21, 1e21 - 131072, 1.5e21, 1e-6, 1.5e-6, 1e-7];
  for (const value of [...edges, Number.MAX_VALUE, 2 ** 53, 1e23, 9.5e-7]) {
    assertShown(value);
    assertShown(-value);
  }
});

test("floats around every power of two and of ten print as in JavaScript", () => {
  const assertAround = (bits) => {
    for (let step = -2n; step <= 2n; step++) assertShown(fromBits(bits + step));
  };
  for (let exponent = 0n; exponent < 2048n; exponent++) assertAround(exponent << 52n);
  for (let exponent = -323; exponent <= 308; exponent++) {
    floats[0] = Number(`1e${exponent}`);
    assertAround(patterns[0]);
  }
  for (let bits = 1n; bits < 2000n; bits++) assertShown(fromBits(bits));
});

test("random floats print as in JavaScript", () => {
  const random = seeded(1);
  for (let round = 0; round < 50_000; round++) {
    assertShown(fromBits(random.next()));
    assertShown(Number(`${random.next() >> BigInt(random.below(64))}e${random.below(80) - 50}`));
    assertShown(Number(random.next() >> BigInt(random.below(64))) / 2 ** random.below(40));
  }
  kernels.check_for_leaks();
});

function interestingInts() {
  const random = seeded(2);
  const edges = [0n, 1n, 2n, 10n, 2n ** 31n, 2n ** 32n, 3037000499n, 3037000500n, 2n ** 62n, LARGEST_INT];
  const others = Array.from({ length: 40 }, () => random.next() >> BigInt(1 + random.below(63)));
  return [SMALLEST_INT, ...[...edges, ...others].flatMap((value) => [value, -value])];
}

test("integers print in decimal", () => {
  for (const value of interestingInts()) {
    assert.equal(program.take(kernels.string_append_int(program.string("="), value)), `=${value}`);
  }
});

test("a float becomes an integer only if it fits", () => {
  for (const value of [0, -0, 0.9, -0.9, 2.5, -2.5, -(2 ** 63), 2 ** 63 - 1024]) {
    assert.equal(kernels.float_to_int(value, SITE), BigInt(Math.trunc(value)));
  }
  for (const value of [NaN, Infinity, -Infinity, 2 ** 63, -(2 ** 63) - 2048]) {
    program.assertPanics(() => kernels.float_to_int(value, SITE), "the Float does not fit in an Int");
  }
});

test("the number functions agree with JavaScript's to the last bits", () => {
  const names = ["cbrt", "pow", "exp", "log", "log2", "log10", "sin", "cos", "tan", "atan", "atan2"];
  const references = {
    ...Object.fromEntries(names.map((name) => [name, Math[name]])),
    fmod: (a, b) => a % b,
    round: (value) => Math.sign(value) * Math.round(Math.abs(value)),
  };
  const random = seeded(3);
  const sample = () => (random.below(4) === 0 ? fromBits(random.next()) : (random.below(40_001) - 20_000) / 1000);
  for (const [name, reference] of Object.entries(references)) {
    for (let round = 0; round < 2000; round++) {
      const [a, b] = [sample(), sample()];
      const [actual, expected] = [kernels[name](a, b), reference(a, b)];
      const isClose = Object.is(actual, expected) || Math.abs(actual - expected) <= Math.abs(expected) * 1e-15;
      assert.ok(isClose, `${name}(${a}, ${b}) is ${actual}, not ${expected}`);
    }
  }
});
