// Holds the checker to the judge and the model: a valid program must be accepted, and one that the model sees break a
// rule must be rejected. Any other may go either way, since the judge is stricter than the language.
import assert from "node:assert/strict";
import { compiler } from "../support/compilers.mjs";

/** Whether the compiler accepts the program. It fails if that is wrong. */
export function isRightlyAccepted({ source, faults, violation }) {
  assert.ok(faults.length > 0 || !violation, `the judge and the model disagree: ${violation}`);
  const errors = compiler.check(source).diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length === 0) {
    assert.ok(!violation, `the program is accepted, but ${violation}`);
    return true;
  }
  const report = compiler.renderDiagnostics();
  assert.ok(faults.length > 0, `a valid program is rejected:\n${report}`);
  for (const { code } of errors) assert.match(code, /^E050[1345]$/, `the reason is not ownership:\n${report}`);
  return false;
}
