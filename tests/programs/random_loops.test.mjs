// Random programs that are all loops and recursion, where the optimiser works, must do what a plain evaluator says.
import { assertAgreement } from "./random_loops/outcome.mjs";
import { randomProgram } from "./random_loops/program.mjs";
import { build, buildWithBoth } from "./support/compilers.mjs";
import { testSeeds } from "./support/seeds.mjs";
import { optimisedByBinaryen } from "./support/validate.mjs";

// Each has ten cases.
const PROGRAMS = 30;

// Binaryen takes several times as long as all the rest, so it too gets only one program of each batch.
function checkProgram({ source, runs }, { sanitized }) {
  const optimised = build(source);
  return assertAgreement(runs, {
    "-O0": build(source, { unoptimised: true }),
    "--debug": (sanitized ? buildWithBoth : build)(source, { debug: true }),
    default: optimised,
    ...(sanitized && { "wasm-opt -O3": optimisedByBinaryen(optimised) }),
  });
}

testSeeds("random programs with loops", randomProgram, checkProgram, PROGRAMS);
