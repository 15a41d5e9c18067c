// Tests of generated programs. SEED is the first seed and COUNT the number of programs.
// A program that fails is kept in a file.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const BATCH = 10;

function keep(seed, { source, stdout = "" }) {
  const file = join(mkdtempSync(join(tmpdir(), "affinescript-random-")), `seed_${seed}.affine`);
  writeFileSync(file, `${source}\n${stdout.replace(/.*\n/g, "// out: $&")}`);
  return file;
}

/** The sanitized compiler is slow to start, so `check` is told to use it for only one program of each batch. */
export function testSeeds(name, generate, check, usualCount = 300) {
  const end = FIRST_SEED + Number(process.env.COUNT ?? usualCount);
  for (let first = FIRST_SEED; first < end; first += BATCH) {
    const last = Math.min(first + BATCH, end) - 1;
    test(`${name} ${first} to ${last}`, async (context) => {
      for (let seed = first; seed <= last; seed++) {
        const program = generate(seed);
        try {
          await check(program, { sanitized: seed === first });
        } catch (error) {
          context.diagnostic(`SEED=${seed} COUNT=1 repeats this; the program is ${keep(seed, program)}`);
          throw error;
        }
      }
    });
  }
}
