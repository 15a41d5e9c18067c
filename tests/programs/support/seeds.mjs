// Tests of generated programs. SEED is the first seed and COUNT the number of programs.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const BATCH = 10;

/** Writes a program that has failed to a new folder, with what its runs should do, and gives the folder. */
export function keep(seed, { source, modules, runs }) {
  const folder = mkdtempSync(join(tmpdir(), `affinescript-seed-${seed}-`));
  const files = { ...modules, "main.affine": source, ...(runs && { "runs.json": JSON.stringify(runs, null, 2) }) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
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
          context.diagnostic(`SEED=${seed} COUNT=1 repeats this; the program is in ${keep(seed, program)}`);
          throw error;
        }
      }
    });
  }
}
