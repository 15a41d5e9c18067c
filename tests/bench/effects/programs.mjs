// Builds the programs of this folder, and times them in fresh processes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { COMPILERS } from "../compilers.mjs";
import { median } from "../measure.mjs";
import { sourceOf } from "./tasks.mjs";

const FRESH_PROCESSES = 3;

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export async function buildAffineScript(name, folder) {
  const file = join(folder, `${name}.wasm`);
  writeFileSync(file, (await COMPILERS.affine.load()).compile(sourceOf(name)));
  return file;
}

// Effekt's command is a Java archive, and these are the options of its `#!` line. It optimises by default.
export function buildEffekt(name, folder) {
  const effekt = ["-Xss32m", "-jar", pathOf("../node_modules/@effekt-lang/effekt/bin/effekt")];
  const options = ["--build", "--backend", "js", "--out", folder, `${name}.effekt`];
  execFileSync("java", [...effekt, ...options], { cwd: pathOf("effekt"), stdio: "inherit" });
  return join(folder, `${name}.js`);
}

function runTime({ file, flags = [] }, { input, result }) {
  const output = execFileSync(process.execPath, [...flags, pathOf("timed-run.mjs"), input, file], { encoding: "utf8" });
  const [printed, milliseconds] = output.split("\n");
  assert.equal(printed, result, `${basename(file)} prints ${printed} for ${input}, and not ${result}`);
  return Number(milliseconds);
}

/** The median milliseconds of each job. They take turns, so that whatever else the machine is doing slows them alike. */
export function runTimes(jobs, example) {
  const turns = Array.from({ length: FRESH_PROCESSES }, () => jobs.map((job) => runTime(job, example)));
  return jobs.map((_, index) => median(turns.map((turn) => turn[index])));
}
