// Real programs are edited at random. A compiler that checks only the edited function must say what a whole check does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadCompiler } from "affinescript-playground";
import { PROGRAMS } from "../grammar/corpus.mjs";
import { Chance } from "../programs/random/chance.mjs";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 300);
const EDITS = 8;

// Drops a line or a word, or puts another of the program's in its place or before it.
function edited(chance, source) {
  const pieces = [...source.matchAll(chance.pick([/^ .*\n/gm, /\w+/g]))];
  if (pieces.length === 0) return source;
  const [{ 0: old, index }, [other]] = [chance.pick(pieces), chance.pick(pieces)];
  return source.slice(0, index) + chance.pick(["", other, other + old]) + source.slice(index + old.length);
}

test("a check after an edit equals a check of the whole", async () => {
  const [editing, whole] = [await loadCompiler(), await loadCompiler()];
  const isCorrect = ({ diagnostics }) => diagnostics.every(({ severity }) => severity !== "error");
  const programs = PROGRAMS.filter(({ source }) => isCorrect(whole.check(source)));
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    const chance = new Chance(seed);
    let { source } = chance.pick(programs);
    for (let step = 0; step < EDITS; step++) {
      editing.check(source);
      const next = edited(chance, source);
      // A change to another file makes the compiler start again.
      const expected = whole.check({ "main.affine": next, "other.affine": `// ${seed} ${step}` });
      assert.deepEqual(editing.check(next), expected, `SEED=${seed}:\n${next}`);
      if (isCorrect(expected)) source = next;
    }
  }
});
