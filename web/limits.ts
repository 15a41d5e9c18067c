// The library's `run`: that of run.ts, within limits of time, memory and output, and open to being aborted.
import { runIsolated } from "./isolated.js";
import { withMemoryLimit } from "./memory-limit.js";
import { LIMIT_STATUS, type LimitedResult, runWithinOutputLimit } from "./output-limit.js";
import { collectOutput, type RunOptions } from "./program.js";

export interface LimitedOptions extends RunOptions {
  /** Milliseconds from the program's start, waits included. It needs a worker, as `signal` does. */
  timeLimit?: number;
  /** Bytes of memory. A program that needs more panics. */
  memoryLimit?: number;
  /** Bytes of standard output and standard error together. */
  outputLimit?: number;
  /** Ends the run, which rejects with the signal's reason. The program runs in a worker, so it can have no `imports`. */
  signal?: AbortSignal;
}

// A longer timer would fire at once.
const LONGEST_TIMER_MILLISECONDS = 2 ** 31 - 1;

function checkLimits(options: LimitedOptions): void {
  for (const name of ["timeLimit", "memoryLimit", "outputLimit"] as const) {
    const limit = options[name];
    if (limit !== undefined && !(typeof limit === "number" && limit >= 0)) {
      throw new RangeError(`\`${name}\` must be a number that is 0 or more.`);
    }
  }
}

function checkFitForWorker({ imports, canvas }: LimitedOptions): void {
  const reason = "With `timeLimit` or `signal` the program runs in a worker";
  if (Object.keys(imports ?? {}).length > 0) throw new TypeError(`${reason}, which cannot call \`imports\`.`);
  if (canvas && !("OffscreenCanvas" in globalThis)) throw new TypeError(`${reason}, which draws only in a browser.`);
}

async function runWithinTimeLimit(wasm: BufferSource, options: LimitedOptions): Promise<LimitedResult> {
  const { timeLimit = Infinity, signal } = options;
  const { output, write } = collectOutput(options);
  const stop = new AbortController();
  const abort = () => stop.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const onStart = () => {
    if (timeLimit <= LONGEST_TIMER_MILLISECONDS) timer = setTimeout(abort, timeLimit);
  };
  signal?.throwIfAborted();
  signal?.addEventListener("abort", abort);
  try {
    return { ...(await runIsolated(wasm, { ...options, onOutput: write, onStart, signal: stop.signal })), ...output };
  } catch (error) {
    signal?.throwIfAborted();
    if (!stop.signal.aborted) throw error;
    write("stderr", `stopped: the program ran for more than its limit of ${timeLimit} ms\n`);
    return { ...output, exitCode: LIMIT_STATUS, limit: "time" };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** Runs a compiled program to its end: on the calling thread, or with `timeLimit` or `signal` in a worker. */
export async function run(wasm: BufferSource, options: LimitedOptions = {}): Promise<LimitedResult> {
  const { timeLimit, memoryLimit, outputLimit, signal } = options;
  checkLimits(options);
  const module = wasm && memoryLimit !== undefined ? withMemoryLimit(wasm, memoryLimit) : wasm;
  if (timeLimit === undefined && !signal) return runWithinOutputLimit(module, outputLimit, options);
  checkFitForWorker(options);
  return runWithinTimeLimit(module, options);
}
