// Holds each kind of build of a generated program to what its evaluator says.
//
// A program is `{ source, modules, runs }`. `modules`, if it has any, are its other files by name. Each run is
// `{ stdin, stdout, panic }`, where `panic` is the message if it ends in one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertSameBytes, build } from "./compilers.mjs";
import { execute } from "./execute.mjs";
import { affinescript, folderWith } from "./native.mjs";
import { optimisedByBinaryen } from "./validate.mjs";

const PANIC_STATUS = 101;

/** A build is a function that runs the program on an input. */
const runner = (wasm) => (stdin) => execute(wasm, stdin);

function assertNativeBuilds(files, wasm) {
  const folder = folderWith(files);
  const { status, stderr } = affinescript(folder, ["build", "main.affine", "-o", "main.wasm", "--debug"]);
  assert.equal(status, 0, stderr);
  assertSameBytes(readFileSync(join(folder, "main.wasm")), wasm, "the native and the wasm compiler differ");
}

/** The builds must also agree on where a panic is. */
async function assertRun({ stdin = "", stdout, panic }, builds) {
  let place;
  for (const [name, run] of Object.entries(builds)) {
    const result = await run(stdin);
    place ??= /^panic at \S+ /.exec(result.stderr)?.[0];
    const expected = { stdout, stderr: panic ? `${place}${panic}\n` : "", exitCode: panic ? PANIC_STATUS : 0 };
    assert.deepEqual({ build: name, stdin, ...result }, { build: name, stdin, ...expected });
  }
}

/**
 * A debug build verifies the IR after each pass, and reports a leak or a second free. `wasmOpt` makes the build that
 * has been through `wasm-opt -O3`, given the default one.
 */
export async function assertAgreement(program, { sanitized, wasmOpt }) {
  const files = { ...program.modules, "main.affine": program.source };
  const [plain, debug, usual] = [{ unoptimised: true }, { debug: true }, {}].map((options) => build(files, options));
  if (sanitized) assertNativeBuilds(files, debug);
  const builds = { "-O0": runner(plain), "--debug": runner(debug), default: runner(usual) };
  if (wasmOpt) builds["wasm-opt -O3"] = wasmOpt(usual);
  for (const run of program.runs) await assertRun(run, builds);
}

let checked = 0;

/** For `testSeeds`. The binaryen that npm installs takes a second or two, so it gets only a file's first program. */
export function checkProgram(program, { sanitized }) {
  const wasmOpt = checked++ === 0 && ((wasm) => runner(optimisedByBinaryen(wasm)));
  return assertAgreement(program, { sanitized, wasmOpt });
}
