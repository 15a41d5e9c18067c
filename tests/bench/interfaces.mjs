// The time from a source to its output, through each of the ways to use the compiler.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { COMPILERS, NATIVE_COMPILER, STDIN } from "./compilers.mjs";
import { count, time } from "./figures.mjs";
import { median, warmCompileTimes } from "./measure.mjs";
import { runsInPage } from "./page.mjs";
import { generate } from "./shapes.mjs";

const SAMPLES = 7;
const LINES = 10_000;

// Each gives a different source for each edition, so that no cache can help.
const PROGRAMS = {
  hello: (edition) => COMPILERS.affine.hello.replace("world", `world ${edition}`),
  [`${count(LINES)} lines`]: (edition) => generate("arithmetic", "affine", LINES, edition),
};

function runsOnCommandLine(sources, input) {
  const folder = mkdtempSync(join(tmpdir(), "affinescript-bench-"));
  const file = join(folder, "main.affine");
  try {
    return sources.map((source) => {
      writeFileSync(file, source);
      const start = performance.now();
      const output = execFileSync(NATIVE_COMPILER, ["run", file], { input, encoding: "utf8" });
      return { milliseconds: performance.now() - start, output };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function libraryTimes(resultOf) {
  return warmCompileTimes(Object.values(PROGRAMS).map((sourceOf) => ({ compiler: { compile: resultOf }, sourceOf })));
}

/** The median milliseconds for each program, whose output must be what the library gives. */
async function timesThrough(runAll, resultOf) {
  const times = [];
  for (const sourceOf of Object.values(PROGRAMS)) {
    const sources = Array.from({ length: SAMPLES }, (_, edition) => sourceOf(edition));
    const runs = await runAll(sources, STDIN);
    for (const [index, { output }] of runs.entries()) assert.equal(output.trim(), await resultOf(sources[index]));
    times.push(median(runs.map((run) => run.milliseconds)));
  }
  return times;
}

async function* measure() {
  const compiler = await COMPILERS.affine.load();
  const resultOf = (source) => compiler.resultOf(compiler.compile(source));
  const line = (what, times) => ({ cells: [what, ...times.map(time)] });
  yield line("the library, once loaded", await libraryTimes(resultOf));
  yield line("the command line", await timesThrough(runsOnCommandLine, resultOf));
  yield line("the page, from pressing Run", await timesThrough(runsInPage, resultOf));
}

export const INTERFACE_ROWS = { interfaces: { heading: ["From source to output", ...Object.keys(PROGRAMS)], measure } };
