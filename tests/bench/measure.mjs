// How time and memory are measured.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { COMPILERS } from "./compilers.mjs";

const FRESH_PROCESSES = 7;
// Each phase lasts for both its time and its count, so that fast and slow compilers alike reach their best tier.
const WARM_UP = { milliseconds: 1000, compiles: 3 };
const SAMPLING = { milliseconds: 250, compiles: 3 };
const TURNS = 4;

export function median(samples) {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];
}

export function firstCompileTime(language) {
  const script = fileURLToPath(new URL("first-compile.mjs", import.meta.url));
  const sample = () => Number(execFileSync(process.execPath, [script, language], { encoding: "utf8" }));
  return median(Array.from({ length: FRESH_PROCESSES }, sample));
}

/**
 * The median milliseconds for one compile of each job. A job's `sourceOf` gives a different source for each edition.
 * The jobs take turns, so that whatever else the machine is doing slows them alike.
 */
export async function warmCompileTimes(jobs) {
  let edition = 0;
  const phase = async ({ compiler, sourceOf }, { milliseconds, compiles }) => {
    const samples = [];
    const end = performance.now() + milliseconds;
    while (samples.length < compiles || performance.now() < end) {
      const source = sourceOf(++edition);
      const start = performance.now();
      await compiler.compile(source);
      samples.push(performance.now() - start);
    }
    return samples;
  };
  for (const job of jobs) await phase(job, WARM_UP);
  const samples = jobs.map(() => []);
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, job] of jobs.entries()) samples[index].push(...(await phase(job, SAMPLING)));
  }
  return samples.map(median);
}

/** The bytes of linear memory that a fresh instance of our compiler has after one compile. */
export async function compileMemory(source) {
  // The library keeps its instance to itself, so it is noted as it is made.
  const { Instance } = WebAssembly;
  let memory;
  WebAssembly.Instance = class extends Instance {
    constructor(...args) {
      super(...args);
      memory ??= this.exports.memory;
    }
  };
  const compiler = await COMPILERS.affine.load().finally(() => {
    WebAssembly.Instance = Instance;
  });
  compiler.compile(source);
  return memory.buffer.byteLength;
}
