import assert from "node:assert/strict";
import { test } from "node:test";
import { ERRNO, Program, SITE, site } from "./host.mjs";

const busyEveryOtherCall = (call) => (call % 2 === 0 ? ERRNO.again : 0);

test("a line is one write", () => {
  const program = new Program();
  program.kernels.write_line(1n, program.string("one"));
  program.kernels.write_line(2n, program.string(""));
  program.kernels.write_text(1n, program.string("two"));
  assert.deepEqual([program.output(1), program.output(2), program.calls], ["one\ntwo", "\n", 3]);
});

test("writing goes on after partial writes and a busy stream", () => {
  for (let pace = 1; pace <= 8; pace++) {
    const program = new Program({ pace, fault: busyEveryOtherCall });
    program.kernels.write_line(1n, program.string("abcdef"));
    program.kernels.write_text(1n, program.string(""));
    program.kernels.write_text(1n, program.string("ghijkl"));
    assert.equal(program.output(1), "abcdef\nghijkl");
  }
});

test("a broken stream ends the program", () => {
  const program = new Program({ fault: () => ERRNO.pipe });
  assert.throws(() => program.kernels.write_line(1n, program.string("a")), WebAssembly.RuntimeError);
  assert.throws(() => program.kernels.write_text(1n, program.string("a")), WebAssembly.RuntimeError);
  assert.equal(program.calls, 2);
});

test("lines of any length are read, however the input arrives", () => {
  const lines = ["first\n", "\n", "crlf\r\n", `${"x".repeat(16_370)}\n`, `${"long".repeat(20_000)}\n`, "no end"];
  const fault = (call) => [ERRNO.again, ERRNO.interrupted, 0][call % 3];
  for (const options of [{}, { pace: 3, fault }]) {
    const program = new Program({ input: lines.join(""), ...options });
    for (const line of [...lines, "", ""]) assert.equal(program.take(program.kernels.read_input_line()), line);
    program.kernels.check_for_leaks();
  }
});

test("input is buffered", () => {
  const program = new Program({ input: "a\n".repeat(100) });
  for (let line = 0; line < 100; line++) program.kernels.read_input_line();
  assert.equal(program.calls, 1);
});

test("input that cannot be read has ended", () => {
  const program = new Program({ fault: () => ERRNO.badFile });
  assert.equal(program.take(program.kernels.read_input_line()), "");
});

test("exit passes on its status", () => {
  assert.deepEqual(
    new Program().ending((kernels) => kernels.exit_program(7n)),
    { status: 7, stderr: "" },
  );
});

test("panics give their site and message without allocating", () => {
  const program = new Program({ pace: 2, fault: busyEveryOtherCall });
  program.assertPanics((kernels) => kernels.panic_overflow(SITE), "integer overflow");
  program.assertPanics((kernels) => kernels.panic_division(SITE), "division by zero");
  program.assertPanics(
    (kernels) => kernels.panic_index(-(2n ** 63n), 3n, SITE),
    `index out of bounds: ${-(2n ** 63n)} of 3`,
  );
  program.assertPanics((kernels) => kernels.panic_shift(64n, SITE), "shift count out of range: 64");
  assert.equal(program.kernels.memory.buffer.byteLength, 65536);
  const { stderr } = program.ending((kernels) =>
    kernels.panic_text(program.string("a\0é"), site(1, 2 ** 24 - 1, 2 ** 23)),
  );
  assert.equal(stderr, "panic at lib/util.affine:16777215:8388608: a\0é\n");
});
