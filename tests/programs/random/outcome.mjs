import assert from "node:assert/strict";
import { build, buildWithBoth } from "../support/compilers.mjs";
import { execute } from "../support/execute.mjs";

/** The program prints `stdout` in each kind of build. A debug build also reports a leak or a second free. */
export async function assertPrints({ source, stdout }, { sanitized }) {
  const expected = { stdout, stderr: "", exitCode: 0 };
  assert.deepEqual(await execute((sanitized ? buildWithBoth : build)(source, { debug: true })), expected);
  assert.deepEqual(await execute(build(source)), expected);
  assert.deepEqual(await execute(build(source, { unoptimised: true })), expected);
}
