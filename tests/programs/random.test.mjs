// Random well-typed programs must print what a plain evaluator says, and free all that they allocate.
import { randomProgram } from "./random/program.mjs";
import { checkProgram } from "./support/agreement.mjs";
import { testSeeds } from "./support/seeds.mjs";

testSeeds("random programs", randomProgram, checkProgram);
