// Times the compiler and its code beside their peers. A missed target is reported; only a wrong result is a failure.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { KERNELS } from "./code/kernels.mjs";
import { TIERINGS } from "./code/rows.mjs";
import { EFFECT_TASKS } from "./effects/tasks.mjs";
import { LINE_COUNTS, ROWS } from "./rows.mjs";
import { generate, SHAPES } from "./shapes.mjs";

const USAGE = `usage: node tests/bench/run.mjs [ROW...] [SHAPE...] [TASK...] [KERNEL...] [OPTION...]
  ROW       ${Object.keys(ROWS).join(", ")}; all of them if none is named
  SHAPE     ${Object.keys(SHAPES).join(", ")}; likewise
  TASK      ${Object.keys(EFFECT_TASKS).join(", ")}; likewise
  KERNEL    ${Object.keys(KERNELS).join(", ")}; likewise
  --write FOLDER    measure nothing, and write the generated programs to a folder for profiling
For the row \`code\`:
  --quick           compare with C alone, and take one sample
  --samples COUNT   take the best of this many runs
  --tiering MODE    only ${Object.keys(TIERINGS).join(" or ")}
  --processor-time  count processor time, which a busy machine disturbs less than the clock
  --wasm-opt        also time our modules after wasm-opt -O3
  --compiler PATH   the native compiler to build with, in place of build/affinescript`;

const OPTIONS = {
  write: { type: "string" },
  quick: { type: "boolean" },
  samples: { type: "string" },
  tiering: { type: "string" },
  "processor-time": { type: "boolean" },
  "wasm-opt": { type: "boolean" },
  compiler: { type: "string" },
};

function writePrograms(folder, shapes) {
  mkdirSync(folder, { recursive: true });
  for (const shape of shapes) {
    for (const lines of LINE_COUNTS) {
      writeFileSync(join(folder, `${shape}_${lines}.affine`), generate(shape, "affine", lines));
      writeFileSync(join(folder, `${shape}_${lines}.ts`), generate(shape, "assembly", lines));
    }
  }
}

function printLine([what, ...figures], verdict = "") {
  console.log(`${what.padEnd(32)}${figures.map((figure) => figure.padStart(15)).join("")}  ${verdict}`.trimEnd());
}

async function printTable(rows, shapes, options) {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  const verdicts = [];
  for (const row of rows) {
    const { heading, measure } = ROWS[row];
    console.log();
    printLine([...(Array.isArray(heading) ? heading : heading(options)), "", "target"]);
    for await (const { cells, met } of measure(shapes, chosenFrom(EFFECT_TASKS), chosenFrom(KERNELS), options)) {
      printLine(cells, met === undefined ? "" : met ? "met" : "MISS");
      if (met !== undefined) verdicts.push(met);
    }
  }
  console.log(`\n${verdicts.filter((met) => met).length} met, ${verdicts.filter((met) => !met).length} missed`);
}

const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });

function chosenFrom(table) {
  const named = Object.keys(table).filter((name) => positionals.includes(name));
  return named.length > 0 ? named : Object.keys(table);
}

function isUnderstood({ tiering = "default", samples = "1" }) {
  const isKnown = (name) => [ROWS, SHAPES, EFFECT_TASKS, KERNELS].some((table) => Object.hasOwn(table, name));
  return positionals.every(isKnown) && Object.hasOwn(TIERINGS, tiering) && /^[1-9]\d*$/.test(samples);
}

if (!isUnderstood(values)) {
  console.error(USAGE);
  process.exitCode = 2;
} else if (values.write) {
  writePrograms(values.write, chosenFrom(SHAPES));
} else {
  await printTable(chosenFrom(ROWS), chosenFrom(SHAPES), values);
}
