// What is measured, and the targets. Each generator yields lines of the table.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { BORROWS } from "../programs/support/borrows.mjs";
import { BOOTSTRAP_ROWS } from "./bootstrap.mjs";
import { CODE_ROWS } from "./code/rows.mjs";
import { COMPILERS } from "./compilers.mjs";
import { EFFECT_ROWS } from "./effects/rows.mjs";
import { count, KILOBYTE, kilobytes, MEGABYTE, megabytes, time } from "./figures.mjs";
import { INTERFACE_ROWS } from "./interfaces.mjs";
import { TASKS, taskTimes } from "./library.mjs";
import { compileMemory, firstCompileTime, warmCompileTimes } from "./measure.mjs";
import { filesOfFirstRun } from "./page.mjs";
import { generate, generateWithOneEdit } from "./shapes.mjs";

const SPEED_UPS = new Map([
  [100, 30],
  [1000, 10],
  [10_000, 2],
]);
const GROWTH = { from: 10_000, to: 100_000, limit: 12 };
const EDIT = { lines: 10_000, speedUp: 5 };
const BORROW_COUNTS = [5000, 500];
const LIBRARY = { sizes: [1000, 1_000_000], limit: 2 };
export const LINE_COUNTS = [...SPEED_UPS.keys(), GROWTH.to];

function faster(what, ours, theirs, target) {
  const ratio = theirs / ours;
  const cells = [what, time(ours), time(theirs), `${ratio.toFixed(1)}× faster`, `≥ ${target}×`];
  return { cells, met: ratio >= target };
}

function growth(what, large, small, format) {
  const ratio = large / small;
  const cells = [what, format(large), format(small), `${ratio.toFixed(1)}× as much`, `≤ ${GROWTH.limit}×`];
  return { cells, met: ratio <= GROWTH.limit };
}

function atMost(what, amount, limit, format) {
  return { cells: [what, format(amount), "", "", `≤ ${format(limit)}`], met: amount <= limit };
}

async function loadBoth() {
  return { affine: await COMPILERS.affine.load(), assembly: await COMPILERS.assembly.load() };
}

async function assertSameResult(compilers, shape, lines) {
  const resultIn = async (language) => {
    const compiler = compilers[language];
    return compiler.resultOf(await compiler.compile(generate(shape, language, lines)));
  };
  assert.equal(await resultIn("affine"), await resultIn("assembly"), `${shape} at ${lines} lines gives two results`);
}

function job(compilers, language, shape, lines) {
  return { compiler: compilers[language], sourceOf: (edition) => generate(shape, language, lines, edition) };
}

function* cold() {
  yield faster("load and compile hello", firstCompileTime("affine"), firstCompileTime("assembly"), 10);
}

async function* warm(shapes) {
  const compilers = await loadBoth();
  for (const shape of shapes) {
    for (const [lines, target] of SPEED_UPS) {
      await assertSameResult(compilers, shape, lines);
      const jobs = ["affine", "assembly"].map((language) => job(compilers, language, shape, lines));
      yield faster(`${shape}, ${count(lines)} lines`, ...(await warmCompileTimes(jobs)), target);
    }
  }
}

async function* scale(shapes) {
  const compilers = await loadBoth();
  for (const shape of shapes) {
    await assertSameResult(compilers, shape, GROWTH.to);
    const jobs = [GROWTH.to, GROWTH.from].map((lines) => job(compilers, "affine", shape, lines));
    const memoryAt = (lines) => compileMemory(generate(shape, "affine", lines));
    const small = await memoryAt(GROWTH.from);
    yield growth(`${shape}, time`, ...(await warmCompileTimes(jobs)), time);
    yield growth(`${shape}, memory`, await memoryAt(GROWTH.to), small, megabytes);
    yield atMost(`${shape}, memory at ${count(GROWTH.from)}`, small, 32 * MEGABYTE, megabytes);
  }
}

// Each job has a compiler to itself, so that the builds do not displace whatever the checks have kept.
async function* edit(shapes) {
  const checker = await COMPILERS.affine.load();
  const builder = { affine: await COMPILERS.affine.load() };
  for (const shape of shapes) {
    const sourceOf = (edition) => generateWithOneEdit(shape, "affine", EDIT.lines, edition);
    const jobs = [{ compiler: { compile: checker.check }, sourceOf }, job(builder, "affine", shape, EDIT.lines)];
    yield faster(`${shape}, ${count(EDIT.lines)} lines`, ...(await warmCompileTimes(jobs)), EDIT.speedUp);
  }
}

function borrowingJob(form, borrows, compile) {
  const { body } = BORROWS[form](borrows);
  return {
    compiler: { compile },
    sourceOf: (edition) => `fn main() {\nlet one = arg_count() + ${edition};\n${body}\n}`,
  };
}

async function* loans() {
  const compiler = await COMPILERS.affine.load();
  for (const form of Object.keys(BORROWS)) {
    for (const stage of ["check", "compile"]) {
      const jobs = BORROW_COUNTS.map((borrows) => borrowingJob(form, borrows, compiler[stage]));
      yield growth(`${form}, ${stage}`, ...(await warmCompileTimes(jobs)), time);
    }
  }
}

const compressedSize = (files) => files.reduce((sum, contents) => sum + brotliCompressSync(contents).length, 0);

async function* size() {
  const sizeOf = (name) => compressedSize([readFileSync(new URL(`../../build/${name}`, import.meta.url))]);
  yield atMost("the compiler, brotli", sizeOf("affinescript.wasm"), 250 * KILOBYTE, kilobytes);
  yield { cells: ["its tools, brotli", kilobytes(sizeOf("affinescript-tools.wasm"))] };
  yield atMost("the page's first run, brotli", compressedSize(await filesOfFirstRun()), 500 * KILOBYTE, kilobytes);
  const hello = (await COMPILERS.affine.load()).compile(COMPILERS.affine.hello);
  yield atMost("hello.wasm", hello.length, 200, (bytes) => `${bytes} B`);
}

async function* library() {
  for (const name of Object.keys(TASKS)) {
    for (const size of LIBRARY.sizes) {
      const [ours, theirs] = await taskTimes(name, size);
      const ratio = ours / theirs;
      const figures = [time(ours), time(theirs), `${ratio.toFixed(2)}× as long`, `≤ ${LIBRARY.limit}×`];
      yield { cells: [`${name}, ${count(size)}`, ...figures], met: ratio <= LIBRARY.limit };
    }
  }
}

export const ROWS = {
  cold: { heading: ["In a fresh process", "ours", "asc -O0"], measure: cold },
  warm: { heading: ["Warm and uncached", "ours", "asc -O0"], measure: warm },
  scale: { heading: ["Growth with lines", count(GROWTH.to), count(GROWTH.from)], measure: scale },
  edit: { heading: ["After one edit", "check", "uncached build"], measure: edit },
  loans: { heading: ["Borrows in one function", ...BORROW_COUNTS.map(count)], measure: loans },
  ...INTERFACE_ROWS,
  size: { heading: ["Size", "ours", ""], measure: size },
  library: { heading: ["The standard library", "ours", "JavaScript"], measure: library },
  ...CODE_ROWS,
  ...EFFECT_ROWS,
  ...BOOTSTRAP_ROWS,
};
