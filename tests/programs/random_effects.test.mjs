// Random programs with handlers and `try` must print what a machine with an explicit stack says, and free all that they
// allocate.
import { randomProgram } from "./random_effects/program.mjs";
import { checkProgram } from "./support/agreement.mjs";
import { testSeeds } from "./support/seeds.mjs";

testSeeds("random programs with effects", randomProgram, checkProgram);
