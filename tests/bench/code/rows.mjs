// What is measured of generated code, and the targets.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { geometricMean, MEGABYTE, megabytes, time } from "../figures.mjs";
import { KERNELS, pathOf } from "./kernels.mjs";
import { buildAffineScript, buildAssemblyScript, buildC, buildWithWasmOpt } from "./modules.mjs";

const LIMITS = { time: 1.5, meanTime: 1, memory: 1.5 };
const SAMPLES = { full: 3, quick: 1 };
// Below this, a memory's size shows its stack and the rounding to pages rather than the program's data.
const MEMORY_FLOOR = MEGABYTE;

// A user gets the default, in which a long first call stays in the baseline compiler's code.
export const TIERINGS = {
  "no-liftoff": { suffix: ", no Liftoff", flags: ["--no-liftoff"] },
  default: { suffix: "", flags: [] },
};

const OURS = { label: "ours", build: buildAffineScript };
const C = { label: "C", build: buildC };
const ASSEMBLY_SCRIPT = { label: "asc -O3", build: buildAssemblyScript };
const WASM_OPT = { label: "wasm-opt -O3", build: buildWithWasmOpt };

/** In the order of the columns, which end with ours and C. */
function implementationsFor(options) {
  return [...(options.quick ? [] : [ASSEMBLY_SCRIPT]), ...(options["wasm-opt"] ? [WASM_OPT] : []), OURS, C];
}

function runOnce(file, flags, size) {
  const args = [...flags, pathOf("timed-run.mjs"), file, String(size)];
  return { file, ...JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })) };
}

/** The least time of each module, and its memory. They take turns, and other load on the machine can only add to a time. */
function bestRuns(files, flags, size, { samples, clock }) {
  const turns = Array.from({ length: samples }, () => files.map((file) => runOnce(file, flags, size)));
  const expected = turns[0].at(-1).checksum;
  assert.match(expected, /^-?\d+$/);
  for (const { file, checksum } of turns.flat()) {
    assert.equal(checksum, expected, `${file} gives ${checksum} for ${size}, and C gives ${expected}`);
  }
  return files.map((_, index) => ({
    milliseconds: Math.min(...turns.map((turn) => turn[index][clock])),
    bytes: turns[0][index].bytes,
  }));
}

function besideC(what, amounts, format, limit, floor = 0) {
  const [ours, c] = amounts.slice(-2);
  const ratioOf = (amount) => Math.max(amount, floor) / Math.max(c, floor);
  const ratios = amounts.map((amount) => `${ratioOf(amount).toFixed(2)}× C`);
  const cells = [what, ...ratios.slice(0, -2), format(ours), format(c), ratios.at(-2)];
  return limit ? { cells: [...cells, `≤ ${limit.toFixed(1)}×`], met: ratioOf(ours) <= limit } : { cells };
}

// The target is for the mean of the whole suite, so the mean of a few kernels gets no verdict.
function meanBesideC(what, lines, format, limit) {
  const means = lines[0].map((_, index) => geometricMean(lines.map((amounts) => amounts[index])));
  return besideC(what, means, format, lines.length === Object.keys(KERNELS).length ? limit : undefined);
}

function* times(kernels, { suffix, flags }, sampling, peaks) {
  const lines = [];
  for (const { name, files } of kernels) {
    const runs = bestRuns(files, flags, KERNELS[name].size, sampling);
    peaks[name] = runs.map((run) => run.bytes);
    lines.push(runs.map((run) => run.milliseconds));
    yield besideC(name + suffix, lines.at(-1), time, LIMITS.time);
  }
  yield meanBesideC(`geometric mean${suffix}`, lines, time, LIMITS.meanTime);
}

function* memories(peaks) {
  for (const [name, amounts] of Object.entries(peaks)) {
    yield besideC(`${name}, memory`, amounts, megabytes, LIMITS.memory, MEMORY_FLOOR);
  }
  const floored = Object.values(peaks).map((amounts) => amounts.map((bytes) => Math.max(bytes, MEMORY_FLOOR)));
  yield meanBesideC("geometric mean, memory", floored, megabytes);
}

function* measure(_shapes, _tasks, names, options) {
  const filesOf = (name) => implementationsFor(options).map(({ build }) => build(name, options.compiler));
  const kernels = names.map((name) => ({ name, files: filesOf(name) }));
  const samples = Number(options.samples ?? SAMPLES[options.quick ? "quick" : "full"]);
  const sampling = { samples, clock: options["processor-time"] ? "processor" : "elapsed" };
  const peaks = {};
  for (const tiering of options.tiering ? [TIERINGS[options.tiering]] : Object.values(TIERINGS)) {
    yield* times(kernels, tiering, sampling, peaks);
  }
  yield* memories(peaks);
}

const heading = (options) => ["Generated code", ...implementationsFor(options).map(({ label }) => label)];

export const CODE_ROWS = { code: { heading, measure } };
