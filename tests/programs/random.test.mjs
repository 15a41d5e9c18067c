// Random well-typed programs must print what a plain evaluator says, and free all that they allocate.
import { assertPrints } from "./random/outcome.mjs";
import { randomProgram } from "./random/program.mjs";
import { testSeeds } from "./support/seeds.mjs";

testSeeds("random programs", randomProgram, assertPrints);
