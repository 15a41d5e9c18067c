import assert from "node:assert/strict";
import { test } from "node:test";
import { HEADER, Program, SITE } from "./host.mjs";

const IMMEDIATE = 1;

function newNode(program, left, right) {
  const node = program.kernels.cell_new(24, HEADER.node);
  program.setWord(node + 8, left);
  program.setWord(node + 12, right);
  return node;
}

function newSingleton(program, child) {
  const array = program.kernels.sequence_new(HEADER.triples, 1);
  program.setWord(array + 8, 1);
  program.setWord(array + 16, child);
  program.setWord(array + 20, IMMEDIATE);
  return array;
}

test("a chain of three million cells is freed without recursion, and its memory is reused", () => {
  const program = new Program();
  const links = [
    (rest) => newNode(program, rest, IMMEDIATE),
    (rest) => newNode(program, IMMEDIATE, rest),
    (rest) => newSingleton(program, rest),
  ];
  const sizes = [0, 1].map(() => {
    let chain = IMMEDIATE;
    for (let index = 0; index < 3_000_000; index++) chain = links[index % 3](chain);
    program.kernels.cell_release(chain);
    program.kernels.check_for_leaks();
    return program.kernels.memory.buffer.byteLength;
  });
  assert.equal(sizes[1], sizes[0]);
  assert.ok(sizes[0] < 80_000_000 * 1.1);
});

test("the latest array grows in place, and leaves no earlier copies behind", () => {
  const { kernels } = new Program();
  let array = kernels.sequence_new(HEADER.ints, 0);
  for (let length = 1000; length <= 1_000_000; length += 1000) array = kernels.sequence_reserve(array, length);
  assert.ok(kernels.memory.buffer.byteLength < 8_000_000 * 1.8);
});

test("appending one element at a time changes the capacity only a few times", () => {
  const program = new Program();
  const capacities = new Set();
  let array = program.kernels.sequence_new(HEADER.ints, 0);
  for (let length = 1; length <= 100_000; length++) {
    array = program.kernels.sequence_reserve(array, 1);
    program.setWord(array + 8, length);
    capacities.add(program.word(array + 12));
  }
  assert.ok(capacities.size <= 17 && Math.max(...capacities) >= 100_000);
});

test("a slice or a count out of range panics", () => {
  const program = new Program();
  for (const bounds of ["2:7", "-1:2", "3:2", "6:6", "0:4294967297"]) {
    const slice = (kernels) => kernels.sequence_slice(program.string("abcde"), ...bounds.split(":").map(BigInt), SITE);
    program.assertPanics(slice, `slice out of bounds: ${bounds} of 5`);
  }
  program.assertPanics((kernels) => kernels.sequence_repeat(program.string("a"), -1n, SITE), "negative count: -1");
});

test("sizes that overflow, and a full memory, end the program", () => {
  const actions = [
    ({ kernels }) => kernels.cell_new(-8, HEADER.empty),
    ({ kernels }) => kernels.sequence_new(HEADER.ints, 2 ** 29),
    ({ kernels }) => kernels.sequence_new(HEADER.units, 2 ** 31),
    (program) => program.kernels.sequence_reserve(program.string("a"), -1),
    (program) => program.kernels.sequence_repeat(program.string("a"), 2n ** 32n + 1n, SITE),
    ({ kernels }) => [1, 2, 3, 4].map(() => kernels.sequence_new(HEADER.string, 2 ** 30)),
  ];
  for (const action of actions) {
    const program = new Program();
    assert.deepEqual(
      program.ending(() => action(program)),
      { status: 101, stderr: "out of memory\n" },
    );
  }
});

test("cells work above two gigabytes", () => {
  const program = new Program();
  const blocks = [1, 2, 3].map(() => program.kernels.sequence_new(HEADER.string, 2 ** 30));
  const string = program.kernels.string_append_float(program.string("x".repeat(100_000)), 1.5);
  assert.ok(string >>> 0 > 2 ** 31);
  assert.equal(program.take(string).slice(-4), "x1.5");
  for (const block of blocks) program.kernels.cell_drop(block);
  program.kernels.check_for_leaks();
});

test("an array of units takes no room, up to the longest length", () => {
  const program = new Program();
  const one = program.kernels.sequence_new(HEADER.units, 1);
  program.setWord(one + 8, 1);
  const array = program.kernels.sequence_concat(program.kernels.sequence_repeat(one, 2n ** 31n - 2n, SITE), one);
  assert.deepEqual([program.word(array + 8), program.word(array + 12)], [2 ** 31 - 1, 2 ** 31 - 1]);
  assert.equal(program.ending((kernels) => kernels.sequence_concat(array, one)).stderr, "out of memory\n");
});

function leakReport(action) {
  const program = new Program();
  action(program.kernels);
  const { status, stderr } = program.ending((kernels) => kernels.check_for_leaks());
  assert.equal(status, 102);
  return stderr;
}

test("the leak check counts what is still allocated", () => {
  assert.equal(
    leakReport((kernels) => kernels.cell_new(24, HEADER.node)),
    "leak: 24 bytes of small cells and 0 large cells\n",
  );
  assert.equal(
    leakReport((kernels) => kernels.sequence_new(HEADER.ints, 1000)),
    "leak: 0 bytes of small cells and 1 large cells\n",
  );
});

test("the leak check notices a second free, even when a leak would balance it", () => {
  for (const free of ["cell_drop", "cell_release"]) {
    const report = leakReport((kernels) => {
      const [cell] = [1, 2].map(() => kernels.cell_new(8, HEADER.empty));
      kernels[free](cell);
      kernels[free](cell);
    });
    assert.match(report, /^leak: .* after it was freed/);
  }
});
