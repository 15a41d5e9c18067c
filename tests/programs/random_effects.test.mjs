// Random programs with handlers and `try` must print what a machine with an explicit stack says, and free all that they
// allocate.
import { assertPrints } from "./random/outcome.mjs";
import { randomProgram } from "./random_effects/program.mjs";
import { testSeeds } from "./support/seeds.mjs";

testSeeds("random programs with effects", randomProgram, assertPrints);
