// Times the wasm compiler beside AssemblyScript's. A missed target is reported; only a wrong result is a failure.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { EFFECT_TASKS } from "./effects/tasks.mjs";
import { LINE_COUNTS, ROWS } from "./rows.mjs";
import { generate, SHAPES } from "./shapes.mjs";

const USAGE = `usage: node tests/bench/run.mjs [ROW...] [SHAPE...] [TASK...] [--write FOLDER]
  ROW       ${Object.keys(ROWS).join(", ")}; all of them if none is named
  SHAPE     ${Object.keys(SHAPES).join(", ")}; likewise
  TASK      ${Object.keys(EFFECT_TASKS).join(", ")}; likewise
  --write   measure nothing, and write the generated programs to a folder for profiling`;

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

async function printTable(rows, shapes) {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  const verdicts = [];
  for (const row of rows) {
    console.log();
    printLine([...ROWS[row].heading, "", "target"]);
    for await (const { cells, met } of ROWS[row].measure(shapes, chosenFrom(EFFECT_TASKS))) {
      printLine(cells, met === undefined ? "" : met ? "met" : "MISS");
      if (met !== undefined) verdicts.push(met);
    }
  }
  console.log(`\n${verdicts.filter((met) => met).length} met, ${verdicts.filter((met) => !met).length} missed`);
}

const { values, positionals } = parseArgs({ options: { write: { type: "string" } }, allowPositionals: true });

function chosenFrom(table) {
  const named = Object.keys(table).filter((name) => positionals.includes(name));
  return named.length > 0 ? named : Object.keys(table);
}

if (positionals.some((name) => ![ROWS, SHAPES, EFFECT_TASKS].some((table) => Object.hasOwn(table, name)))) {
  console.error(USAGE);
  process.exitCode = 2;
} else if (values.write) {
  writePrograms(values.write, chosenFrom(SHAPES));
} else {
  await printTable(chosenFrom(ROWS), chosenFrom(SHAPES));
}
