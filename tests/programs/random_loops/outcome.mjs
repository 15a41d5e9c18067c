// Holds each kind of build of a program to what the evaluator says of its cases.
import assert from "node:assert/strict";
import { execute } from "../support/execute.mjs";

const PANIC_STATUS = 101;

/** `modules` maps the name of each build to its bytes. They must also agree on where a panic is. */
export async function assertAgreement(runs, modules) {
  for (const { stdin, stdout, panic } of runs) {
    let place;
    for (const [build, wasm] of Object.entries(modules)) {
      const result = await execute(wasm, stdin);
      place ??= /^panic at \S+ /.exec(result.stderr)?.[0];
      const expected = { stdout, stderr: panic ? `${place}${panic}\n` : "", exitCode: panic ? PANIC_STATUS : 0 };
      assert.deepEqual({ build, stdin, ...result }, { build, stdin, ...expected });
    }
  }
}
