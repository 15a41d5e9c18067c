// The three ways to use a compiled module: run it, call its functions, or run its tests.
import { InputNeeded, type InputSource, Journal, jspi } from "./input.js";
import { collectOutput, compileModule, type Output, PANIC_STATUS, Program, type RunOptions } from "./program.js";
import type { Frame } from "./source-map.js";

export type { Output };

export interface RunResult extends Output {
  /** 0, or what the program gave to `exit`, or 101 after a panic or a stack overflow, or 2 if it cannot run here. */
  exitCode: number;
  /** With a `sourceMap`, after a panic: the calls in progress, innermost first. */
  stack?: Frame[];
}

export interface TestResult extends Output {
  name: string;
  passed: boolean;
}

export interface TestOptions extends Omit<RunOptions, "onInput"> {
  /** Takes each result as soon as its test has ended. */
  onTest?: (result: TestResult) => void;
}

export interface ProgramInstance {
  /** The root file's `pub fn`s. One that panics throws ProgramEnded, and so does every call after it. */
  exports: Record<string, (...values: unknown[]) => unknown>;
  /** All that the program has written so far, unless `onOutput` took it. */
  output: Output;
  /** Lets go of a value that was passed as a handle. If the program hands that handle back later, it panics. */
  release(value: unknown): void;
}

const LIBRARY_STATUS = 2;
const TEST_PREFIX = "test.";

export function exportNames(module: WebAssembly.Module): string[] {
  return WebAssembly.Module.exports(module).map(({ name }) => name);
}

function readsInput(module: WebAssembly.Module): boolean {
  return WebAssembly.Module.imports(module).some(({ name }) => name === "fd_read");
}

async function runProgram(module: WebAssembly.Module, program: Program): Promise<RunResult> {
  if (!exportNames(module).includes("_start")) {
    program.write("stderr", "nothing to run: with no `main` and no top-level statements, this is a library\n");
    return { ...program.output, exitCode: LIBRARY_STATUS };
  }
  await program.link();
  const hasFrames = exportNames(module).includes("canvas.next_frame");
  if (hasFrames) program.canvas.allowFrames();
  let exitCode = await program.runEntry("_start");
  if (hasFrames) exitCode ??= await program.canvas.runFrames(program);
  return { ...program.output, exitCode: exitCode ?? 0, ...(program.stack && { stack: program.stack }) };
}

async function runByReplay(module: WebAssembly.Module, options: RunOptions, onInput: InputSource): Promise<RunResult> {
  const journal = new Journal();
  // No one instance sees all of the output.
  const { output, write: onOutput } = collectOutput(options);
  for (let program = new Program(module, { ...options, onOutput }, journal); ; program = program.successor()) {
    try {
      return { ...(await runProgram(module, program)), ...output };
    } catch (error) {
      if (!(error instanceof InputNeeded)) throw error;
      journal.rewindWith(await onInput());
    }
  }
}

/** Runs a compiled program to its end on the calling thread. To be able to stop it, call this in a worker. */
export async function run(wasm: BufferSource, options: RunOptions = {}): Promise<RunResult> {
  const module = await compileModule(wasm);
  const { onInput, ...withoutWaiting } = options;
  if (!onInput || !readsInput(module)) return runProgram(module, new Program(module, withoutWaiting));
  return jspi ? runProgram(module, new Program(module, options)) : runByReplay(module, withoutWaiting, onInput);
}

/** Makes a module's `pub fn`s into JavaScript functions. It does not run `main`. */
export async function instantiate(
  wasm: BufferSource,
  options: Omit<RunOptions, "onInput"> = {},
): Promise<ProgramInstance> {
  const program = new Program(await compileModule(wasm), options);
  await program.link();
  const { bridge, output } = program;
  return { exports: bridge.exportedFunctions(), output, release: (value) => bridge.values.release(value) };
}

/** Runs the tests of a module that was compiled with `tests`, in the order written and each in a new instance. */
export async function runTests(wasm: BufferSource, options: TestOptions = {}): Promise<TestResult[]> {
  const module = await compileModule(wasm);
  const results = [];
  for (const entry of exportNames(module).filter((name) => name.startsWith(TEST_PREFIX))) {
    const program = new Program(module, options);
    await program.link();
    const exitCode = await program.runEntry(entry);
    if (exitCode !== null && exitCode !== PANIC_STATUS) {
      program.write("stderr", `the test exited with status ${exitCode}\n`);
    }
    const result = { name: entry.slice(TEST_PREFIX.length), passed: exitCode === null, ...program.output };
    results.push(result);
    options.onTest?.(result);
  }
  return results;
}
