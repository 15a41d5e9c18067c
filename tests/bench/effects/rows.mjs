// What is measured of effect handlers, and the targets.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { geometricMean } from "../figures.mjs";
import { buildAffineScript, buildEffekt, pathOf, runTimes } from "./programs.mjs";
import { EFFECT_TASKS, RESUME_TASKS } from "./tasks.mjs";

const SPEED_UP_OVER_EFFEKT = 2;
const SPEED_UP_OVER_GENERATOR = 2;
const LIMIT_OVER_LOOP = 1.1;

// A user gets the first, in which a long first call stays in the baseline compiler's code.
const TIERINGS = [
  { suffix: "", flags: [] },
  { suffix: ", no Liftoff", flags: ["--no-liftoff"] },
];

const inEachTiering = (file) => TIERINGS.map(({ flags }) => ({ file, flags }));
const time = (milliseconds) => `${milliseconds.toFixed(1)} ms`;

function comparison(what, ours, theirs) {
  return [what, time(ours), time(theirs), `${(theirs / ours).toFixed(1)}× faster`];
}

function faster(what, ours, theirs, target) {
  return { cells: [...comparison(what, ours, theirs), `≥ ${target}×`], met: theirs / ours >= target };
}

function withScratchFolder(measure) {
  return async function* (_shapes, tasks) {
    const folder = mkdtempSync(join(tmpdir(), "affinescript-bench-"));
    try {
      yield* measure(folder, tasks);
    } finally {
      rmSync(folder, { recursive: true });
    }
  };
}

// The target is for the mean of the whole suite, so neither one task nor the mean of a few gets a verdict.
async function* besideEffekt(folder, tasks) {
  const rows = [];
  for (const name of tasks) {
    const jobs = [{ file: buildEffekt(name, folder) }, ...inEachTiering(await buildAffineScript(name, folder))];
    const [theirs, ...ours] = runTimes(jobs, EFFECT_TASKS[name].large);
    rows.push({ theirs, ours });
    yield* TIERINGS.map(({ suffix }, index) => ({ cells: comparison(name + suffix, ours[index], theirs) }));
  }
  if (tasks.length < Object.keys(EFFECT_TASKS).length) return;
  const theirs = geometricMean(rows.map((row) => row.theirs));
  for (const [index, { suffix }] of TIERINGS.entries()) {
    const ours = geometricMean(rows.map((row) => row.ours[index]));
    yield faster(`geometric mean${suffix}`, ours, theirs, SPEED_UP_OVER_EFFEKT);
  }
}

async function* besideLoop(folder) {
  const files = [
    await buildAffineScript("resume_last", folder),
    await buildAffineScript("resume_last_by_hand", folder),
  ];
  for (const { suffix, flags } of TIERINGS) {
    const jobs = files.map((file) => ({ file, flags }));
    const [ours, theirs] = runTimes(jobs, RESUME_TASKS.resume_last.large);
    const ratio = ours / theirs;
    const figures = [time(ours), time(theirs), `${ratio.toFixed(2)}× as long`, `≤ ${LIMIT_OVER_LOOP}×`];
    yield { cells: [`our own loop${suffix}`, ...figures], met: ratio <= LIMIT_OVER_LOOP };
  }
}

const GENERATORS = [
  { what: "a generator, consumed in the arm", name: "resume_each", peer: "resume_kept.mjs" },
  { what: "a generator, as a stream", name: "resume_kept", peer: "resume_kept.mjs" },
  { what: "a tree's generator, as a stream", name: "generator", peer: "generator.mjs" },
];

async function* besideGenerator(folder, { what, name, peer }) {
  const jobs = [{ file: pathOf(peer) }, ...inEachTiering(await buildAffineScript(name, folder))];
  const [theirs, ...ours] = runTimes(jobs, RESUME_TASKS[name].large);
  for (const [index, { suffix }] of TIERINGS.entries()) {
    yield faster(what + suffix, ours[index], theirs, SPEED_UP_OVER_GENERATOR);
  }
}

async function* besideConstructs(folder) {
  yield* besideLoop(folder);
  for (const generator of GENERATORS) yield* besideGenerator(folder, generator);
}

export const EFFECT_ROWS = {
  effects: { heading: ["Effect handlers", "ours", "Effekt"], measure: withScratchFolder(besideEffekt) },
  resume: { heading: ["A handler in place of", "with", "without"], measure: withScratchFolder(besideConstructs) },
};
