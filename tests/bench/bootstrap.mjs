// The front end in examples/bootstrap/: as a real program to compile, and as a kernel beside the C that it mirrors.
import assert from "node:assert/strict";
import { BOOTSTRAP } from "../programs/support/bootstrap.mjs";
import { COMPILERS } from "./compilers.mjs";
import { count, time } from "./figures.mjs";
import { warmCompileTimes } from "./measure.mjs";

const COPIES = 4;

const linesIn = (text) => count(text.split("\n").length - 1);
const editionOf = (text, edition) => `${text}// Edition ${edition}\n`;

// Every module changes, so that none is kept from the last compile.
function modulesOf(edition) {
  return Object.fromEntries(Object.entries(BOOTSTRAP).map(([name, text]) => [name, editionOf(text, edition)]));
}

async function* measure() {
  const compiler = await COMPILERS.affine.load();
  const source = Object.values(BOOTSTRAP).join("");
  for (const stage of ["check", "compile"]) {
    const [milliseconds] = await warmCompileTimes([{ compiler: { compile: compiler[stage] }, sourceOf: modulesOf }]);
    yield { cells: [`${stage} its ${linesIn(source)} lines`, time(milliseconds)] };
  }
  const wasm = compiler.compile(BOOTSTRAP);
  const text = source.repeat(COPIES);
  for (const stage of ["tokens", "ast"]) {
    const ours = (stdin) => compiler.resultOf(wasm, { stdin, args: [stage] });
    const theirs = (input) => compiler.emit(stage, input).trim();
    assert.ok((await ours(text)) === theirs(text), `the two front ends give different ${stage} listings`);
    const sourceOf = (edition) => editionOf(text, edition);
    const times = await warmCompileTimes([ours, theirs].map((compile) => ({ compiler: { compile }, sourceOf })));
    const ratio = `${(times[0] / times[1]).toFixed(2)}× as long`;
    yield { cells: [`${stage} of ${linesIn(text)} lines`, ...times.map(time), ratio] };
  }
}

export const BOOTSTRAP_ROWS = { bootstrap: { heading: ["The front end in AffineScript", "ours", "in C"], measure } };
