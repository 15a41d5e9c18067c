// Random programs that are all loops and recursion, where the optimiser works, must do what a plain evaluator says.
import { briefProgram, randomProgram } from "./random_loops/program.mjs";
import { checkProgram } from "./support/agreement.mjs";
import { testSeeds } from "./support/seeds.mjs";

testSeeds("random programs with loops", randomProgram, checkProgram, 25);
testSeeds("brief programs with loops", briefProgram, checkProgram, 10);
