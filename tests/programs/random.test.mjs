// Random well-typed programs must print what a plain evaluator says, and free all that they allocate.
// SEED is the first seed and COUNT the number of programs. A program that fails is kept in a file.
import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { randomProgram } from "./random/program.mjs";
import { build, buildWithBoth } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 300);
const BATCH = 10;

async function checkProgram({ source, stdout }, buildForDebugging) {
  const expected = { stdout, stderr: "", exitCode: 0 };
  assert.deepEqual(await execute(buildForDebugging(source, { debug: true })), expected);
  assert.deepEqual(await execute(build(source)), expected);
}

function keep(seed, { source, stdout }) {
  const file = join(mkdtempSync(join(tmpdir(), "affinescript-random-")), `seed_${seed}.affine`);
  writeFileSync(file, `${source}\n${stdout.replace(/.*\n/g, "// out: $&")}`);
  return file;
}

for (let first = FIRST_SEED; first < FIRST_SEED + COUNT; first += BATCH) {
  const last = Math.min(first + BATCH, FIRST_SEED + COUNT) - 1;
  test(`random programs ${first} to ${last}`, async (context) => {
    for (let seed = first; seed <= last; seed++) {
      const program = randomProgram(seed);
      try {
        // The sanitized compiler is slow to start, so it sees one program of each batch.
        await checkProgram(program, seed === first ? buildWithBoth : build);
      } catch (error) {
        context.diagnostic(`SEED=${seed} COUNT=1 repeats this; the program is ${keep(seed, program)}`);
        throw error;
      }
    }
  });
}
