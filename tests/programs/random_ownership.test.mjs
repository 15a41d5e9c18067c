// Random programs that move, borrow and drop. A valid one must be accepted, and one that the model sees break a rule
// must be rejected. Whatever is accepted must print what the model does, and each drop prints a line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPrints } from "./random/outcome.mjs";
import { randomProgram } from "./random_ownership/program.mjs";
import { compiler } from "./support/compilers.mjs";
import { buildNatively } from "./support/native.mjs";
import { testSeeds } from "./support/seeds.mjs";

const FEWEST_FOR_SHARES = 200;
const SHARES = { accepted: 0.6, rejected: 0.2, "rejected, and seen to go wrong": 0.1 };

const verdicts = [];

function assertRightlyRejected({ source, faults }, errors, { sanitized }) {
  const report = compiler.renderDiagnostics();
  assert.ok(faults.length > 0, `a valid program is rejected:\n${report}`);
  for (const { code } of errors) assert.match(code, /^E050[1345]$/, `the reason is not ownership:\n${report}`);
  if (sanitized) assert.equal(buildNatively(source).wasm, null);
}

// A program with a fault may still be accepted, since the judge is stricter than the language.
async function checkProgram(program, options) {
  const { source, faults, violation } = program;
  assert.ok(faults.length > 0 || !violation, `the judge and the model disagree: ${violation}`);
  const errors = compiler.check(source).diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0) {
    assertRightlyRejected(program, errors, options);
    verdicts.push(violation ? ["rejected", "rejected, and seen to go wrong"] : ["rejected"]);
  } else {
    assert.ok(!violation, `the program is accepted, but ${violation}`);
    await assertPrints(program, options);
    verdicts.push(["accepted"]);
  }
}

testSeeds("random programs with resources", randomProgram, checkProgram);

test("many programs are accepted, and many are rejected", (context) => {
  for (const [verdict, share] of Object.entries(SHARES)) {
    const count = verdicts.filter((given) => given.includes(verdict)).length;
    context.diagnostic(`${verdict}: ${count} of ${verdicts.length}`);
    assert.ok(verdicts.length < FEWEST_FOR_SHARES || count >= share * verdicts.length, `too few are ${verdict}`);
  }
});
