// The long run of generated programs: `node tests/programs/random-long.mjs FIRST_SEED COUNT [GENERATOR]`.
// Every accepted program goes through every build. It needs binaryen's `wasm-opt`, on the PATH or named by WASM_OPT.
import { setFlagsFromString } from "node:v8";
import { randomProgram as values } from "./random/program.mjs";
import { randomProgram as effects } from "./random_effects/program.mjs";
import { briefProgram as brief, randomProgram as loops } from "./random_loops/program.mjs";
import { randomProgram as ownership } from "./random_ownership/program.mjs";
import { isRightlyAccepted } from "./random_ownership/verdict.mjs";
import { assertAgreement } from "./support/agreement.mjs";
import { optimisedTogether } from "./support/bundle.mjs";
import { keep } from "./support/seeds.mjs";

// Of each 1,000 seeds, a generator has `share` in a row, and so many of its programs make a `bundle`.
const GENERATORS = [
  { name: "brief", generate: brief, share: 960, bundle: 96 },
  { name: "values", generate: values, share: 16, bundle: 16 },
  { name: "ownership", generate: ownership, share: 17, bundle: 17, accepts: isRightlyAccepted },
  { name: "effects", generate: effects, share: 5, bundle: 5 },
  { name: "loops", generate: loops, share: 2, bundle: 2 },
];
const MIX = GENERATORS.flatMap((generator) => Array(generator.share).fill(generator));
const COUNTS = ["programs", "accepted", "runs", "runs that panicked", "through wasm-opt", "failures"];

const noCounts = () => Object.fromEntries(COUNTS.map((count) => [count, 0]));
const tally = Object.fromEntries([...GENERATORS.map(({ name }) => name), "all"].map((row) => [row, noCounts()]));

function count({ name }, what, amount = 1) {
  for (const row of [name, "all"]) tally[row][what] += amount;
}

/** What the action gives, or nothing after a failure, which is reported and counted. */
async function surviving(generator, { seed, program }, action) {
  try {
    return await action();
  } catch (error) {
    count(generator, "failures");
    const where = program ? `, kept in ${keep(seed, program)}` : "";
    console.log(`FAILED ${generator.name} ${seed}${where}\n${error.stack}\n`);
  }
}

async function acceptedPrograms(generator, seeds) {
  const { generate, accepts = () => true } = generator;
  const accepted = [];
  for (const seed of seeds) {
    const made = { seed, program: await surviving(generator, { seed }, () => generate(seed)) };
    if (made.program && (await surviving(generator, made, () => accepts(made.program)))) accepted.push(made);
  }
  count(generator, "programs", seeds.length);
  count(generator, "accepted", accepted.length);
  return accepted;
}

// If the bundle cannot be made, its programs are still checked alone, which names the one at fault if there is one.
async function checkBundle(generator, seeds) {
  const accepted = await acceptedPrograms(generator, seeds);
  const programs = accepted.map(({ program }) => program);
  const builds = await surviving(generator, { seed: `${seeds[0]} to ${seeds.at(-1)}` }, () =>
    optimisedTogether(programs),
  );
  for (const [index, program] of programs.entries()) {
    await surviving(generator, accepted[index], async () => {
      await assertAgreement(program, { wasmOpt: builds && (() => builds[index]) });
      count(generator, "runs", program.runs.length);
      count(generator, "runs that panicked", program.runs.filter(({ panic }) => panic).length);
      if (builds) count(generator, "through wasm-opt");
    });
  }
}

function readArguments([first, length, name]) {
  const only = GENERATORS.find((generator) => generator.name === name);
  if (!/^\d+$/.test(first) || !/^\d+$/.test(length) || (name && !only)) {
    console.error(`usage: random-long.mjs FIRST_SEED COUNT [${GENERATORS.map((one) => one.name).join(" | ")}]`);
    process.exit(2);
  }
  const generatorOf = (seed) => only ?? MIX[seed % MIX.length];
  return { first: Number(first), end: Number(first) + Number(length), generatorOf };
}

// Handing each small module to other threads to compile costs more than compiling it.
setFlagsFromString("--no-wasm-async-compilation");

const { first, end, generatorOf } = readArguments(process.argv.slice(2));
for (let seed = first; seed < end; ) {
  const generator = generatorOf(seed);
  const seeds = [];
  while (seed < end && seeds.length < generator.bundle && generatorOf(seed) === generator) seeds.push(seed++);
  await checkBundle(generator, seeds);
  if (seed % MIX.length === 0) console.log(`reached seed ${seed} with ${tally.all.failures} failures`);
}
console.table(tally);
process.exitCode = tally.all.failures === 0 ? 0 : 1;
