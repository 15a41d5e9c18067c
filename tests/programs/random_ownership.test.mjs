// Random programs that move, borrow and drop. Whatever is accepted must print what the model does, and each drop
// prints a line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomProgram } from "./random_ownership/program.mjs";
import { isRightlyAccepted } from "./random_ownership/verdict.mjs";
import { checkProgram } from "./support/agreement.mjs";
import { buildNatively } from "./support/native.mjs";
import { testSeeds } from "./support/seeds.mjs";

const FEWEST_FOR_SHARES = 200;
const SHARES = { accepted: 0.6, rejected: 0.2, "rejected, and seen to go wrong": 0.1 };

const verdicts = [];

async function checkVerdict(program, options) {
  if (isRightlyAccepted(program)) {
    await checkProgram(program, options);
    verdicts.push(["accepted"]);
  } else {
    if (options.sanitized) assert.equal(buildNatively(program.source).wasm, null);
    verdicts.push(program.violation ? ["rejected", "rejected, and seen to go wrong"] : ["rejected"]);
  }
}

testSeeds("random programs with resources", randomProgram, checkVerdict);

test("many programs are accepted, and many are rejected", (context) => {
  for (const [verdict, share] of Object.entries(SHARES)) {
    const count = verdicts.filter((given) => given.includes(verdict)).length;
    context.diagnostic(`${verdict}: ${count} of ${verdicts.length}`);
    assert.ok(verdicts.length < FEWEST_FOR_SHARES || count >= share * verdicts.length, `too few are ${verdict}`);
  }
});
